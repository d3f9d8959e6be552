import pandas as pd
from sklearn.linear_model import Ridge

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
print(cars.head(), cars.shape, cars.isnull().sum(), cars.describe())
cars.info()
cars.drop(["name", "origin"], axis=1, inplace=True)
cars.fillna(cars.mean(), inplace=True)
Ridge().fit(cars.drop("mpg", axis=1), cars["mpg"])
