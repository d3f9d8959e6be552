import pandas as pd
from statsmodels.formula.api import ols

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
fit = ols("mpg ~ acceleration + I(acceleration**2) + I(acceleration**3) + I(acceleration**4) + weight", data=cars).fit()
print(fit.summary())
