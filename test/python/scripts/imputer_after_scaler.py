import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna(subset=["mpg"])
make_pipeline(StandardScaler(), SimpleImputer(strategy="median"), Ridge(alpha=20)).fit(cars[["horsepower", "year"]], cars["mpg"])
