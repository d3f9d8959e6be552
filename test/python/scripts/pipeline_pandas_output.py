import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
scaler = StandardScaler().set_output(transform="pandas")
X = scaler.fit_transform(cars[["weight", "year", "horsepower"]])
Ridge(alpha=9).fit(X[["weight", "year"]], cars.mpg)
