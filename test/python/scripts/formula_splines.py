import pandas as pd
import statsmodels.formula.api as smf

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
smf.ols("mpg ~ bs(weight, df=6) + year", cars).fit()
smf.ols("mpg ~ bs(weight, knots=(2500, 3500), degree=2) + bs(acceleration, 4)", cars).fit()
smf.ols("mpg ~ bs(weight, df=5, include_intercept=True) - 1", cars).fit()
