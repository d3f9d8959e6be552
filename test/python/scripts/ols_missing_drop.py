import pandas as pd
import statsmodels.api as sm

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
sm.OLS(cars.mpg, sm.add_constant(cars[["horsepower", "weight"]]), missing="drop").fit()
