import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.utils import shuffle

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X, y = shuffle(df[["bmi", "bp"]], df.progression, random_state=13)
LinearRegression().fit(X[:300], y[:300])
np.random.seed(1)
mask = np.random.rand(len(df)) < 0.8
LinearRegression().fit(np.asanyarray(df[mask][["bmi"]]), np.asanyarray(df[mask][["progression"]]))
