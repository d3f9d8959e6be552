import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), Ridge()).fit(cars[["weight", "horsepower"]], np.log(cars.mpg))
