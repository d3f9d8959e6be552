import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
cars["thrifty"] = 0
cars.loc[cars["mpg"] > 25, "thrifty"] = 1
features = [c for c in cars.columns if c not in ("name", "mpg", "origin", "thrifty")]
make_pipeline(StandardScaler(), LogisticRegression()).fit(cars[features], cars.thrifty)
