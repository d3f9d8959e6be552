import pandas as pd
import statsmodels.api as sm
from patsy import dmatrices, dmatrix

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
y, X = dmatrices("mpg ~ horsepower + origin", data=cars, return_type="dataframe")
sm.OLS(y, X).fit()
cars = cars.dropna()
basis = dmatrix("bs(x, knots=(2500, 3500), degree=3)", {"x": cars.weight}, return_type="dataframe")
sm.GLM(cars.mpg, basis).fit()
