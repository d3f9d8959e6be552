import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X = sm.add_constant(cars["horsepower"])
sm.WLS(cars.mpg, X, weights=1 / cars.weight**2).fit()
sm.OLS(cars.mpg, X, weights=cars.weight).fit()
smf.wls("mpg ~ horsepower", cars, weights=cars["cylinders"]).fit()
