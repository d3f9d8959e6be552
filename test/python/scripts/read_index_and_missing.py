import pandas as pd
from sklearn.linear_model import LinearRegression

cars = pd.read_csv("../../fixtures/reference/data/cars.csv", index_col=0, na_values=["130", "?"], dtype={"cylinders": str}, encoding="utf-8")
cars = cars.dropna(axis=0, how="any")
LinearRegression().fit(pd.get_dummies(cars.iloc[:, 1:]), cars.iloc[:, 0])
