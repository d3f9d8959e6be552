import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna().copy()
cars["power_to_weight"] = cars["horsepower"] / cars["weight"]
cars["age"] = 1983 - cars.year
cars["age2"] = cars["age"] ** 2
cars["log_displacement"] = np.log(cars["displacement"])
cars = cars.assign(heavy=lambda d: (d.weight > d.weight.median()).astype(int), pace=np.exp(-cars.acceleration / 10))
LinearRegression().fit(cars[["power_to_weight", "age", "age2", "log_displacement", "heavy", "pace"]], np.log1p(cars.mpg))
