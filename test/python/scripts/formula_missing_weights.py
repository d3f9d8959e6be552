import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
smf.wls("mpg ~ weight", cars, weights=cars.horsepower).fit()
smf.glm("cylinders ~ weight", cars, family=sm.families.Poisson(), offset=np.log(cars.horsepower)).fit()
smf.poisson("cylinders ~ acceleration", cars, exposure=cars.weight).fit()
