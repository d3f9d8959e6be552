import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge

cars = pd.read_csv("../../fixtures/reference/data/cars-awkward.csv")
Ridge(alpha=100).fit(cars[["weight", "acceleration", "wheels"]], cars.mpg, cars.row_weight)
LinearRegression().fit(cars[["weight", "half_weight", "wheels"]], cars[["mpg"]], sample_weight=1 / cars.weight)
