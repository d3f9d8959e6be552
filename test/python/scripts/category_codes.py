import pandas as pd
from sklearn.linear_model import LinearRegression

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna()
birds["island"] = birds["island"].astype("category").cat.codes
birds["male"] = birds["sex"].str.lower() == "male"
LinearRegression().fit(birds[["island", "male", "bill_length"]].astype(float), birds["body_mass"])
