import pandas as pd
from sklearn.linear_model import LinearRegression

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
duties = pd.read_csv("duties.csv")
cars = cars.merge(duties, on="origin", how="left")
LinearRegression().fit(cars[["weight", "duty"]], cars["mpg"])
