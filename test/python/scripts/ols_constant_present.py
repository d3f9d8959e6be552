import pandas as pd
import statsmodels.api as sm

cars = pd.read_csv("../../fixtures/reference/data/cars-awkward.csv")
sm.OLS(cars.mpg, sm.add_constant(cars[["weight", "wheels"]])).fit()
