import numpy as np
import pandas as pd

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
x, y = cars["horsepower"], cars["mpg"]
slope, intercept = np.polyfit(x, y, 1)
curve = np.poly1d(np.polyfit(x.values, y.values, deg=4))
np.polyfit(x, np.log(y), 2, w=1 / cars.cylinders)
