import pandas as pd
import statsmodels.formula.api as smf

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
for formula in [
    "mpg ~ (weight + horsepower + year)**2",
    "mpg ~ weight * year - year",
    "mpg ~ weight:year + acceleration - 1",
    "mpg ~ 0 + origin + weight",
    "mpg ~ weight + weight**2",
    "mpg ~ origin / weight",
]:
    smf.ols(formula, data=cars).fit()
