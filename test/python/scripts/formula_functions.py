import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").rename(columns={"weight": "curb weight"})
scale = 1000
smf.ols(formula='np.log(mpg) ~ I(Q("curb weight") / scale) + np.sqrt(horsepower) + C(cylinders)', data=cars).fit()
smf.ols("mpg ~ center(year) + I(center(year) ** 2) + standardize(acceleration) + np.power(acceleration, 3)", cars).fit()
