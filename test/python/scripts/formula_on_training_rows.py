import pandas as pd
import statsmodels.formula.api as smf
from sklearn.model_selection import train_test_split

cars = pd.read_csv("../../fixtures/reference/data/cars.csv")
train, test = train_test_split(cars, test_size=0.3, random_state=1)
fit = smf.ols("mpg ~ horsepower + I(horsepower**2) + origin", data=train).fit()
fit.predict(test)
smf.ols("mpg ~ weight", data=cars, subset=cars.year > 1975).fit()
