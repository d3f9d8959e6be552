import pandas as pd
from sklearn.linear_model import LinearRegression

cars = pd.concat([pd.read_csv("../../fixtures/reference/data/cars-train.csv"), pd.read_csv("../../fixtures/reference/data/cars-test.csv")], ignore_index=True).dropna()
LinearRegression().fit(cars[["weight", "year"]], cars["mpg"])
