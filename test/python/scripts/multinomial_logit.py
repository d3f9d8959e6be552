import pandas as pd
import statsmodels.api as sm

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
sm.MNLogit(cars["origin"], sm.add_constant(cars[["mpg", "acceleration"]])).fit(disp=0)
