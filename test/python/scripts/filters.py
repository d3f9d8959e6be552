import pandas as pd
from sklearn.linear_model import LinearRegression

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
cars = cars[cars["origin"].isin(["USA", "Japan"]) & cars.year.between(1971, 1980) & ~cars.mpg.isna()]
cars = cars.loc[(cars.weight < 4500) | (cars.cylinders != 8), ["mpg", "weight", "year"]]
LinearRegression().fit(cars.loc[:, "weight":"year"], cars["mpg"])
