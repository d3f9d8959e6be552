import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
smf.ols("mpg ~ bs(weight, df=4) + horsepower", cars).fit()
smf.ols("mpg ~ np.log(year - 1970.5) + weight", cars).fit()
smf.glm("I(mpg > 25) ~ weight", cars, family=sm.families.Binomial()).fit()
