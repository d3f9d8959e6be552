import pandas as pd
import statsmodels.api as sm
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna().drop(columns="name")
cars = pd.get_dummies(cars, drop_first=True, dtype=int)
train, test = train_test_split(cars, train_size=0.7, random_state=100)
numeric = ["mpg", "weight", "horsepower", "displacement"]
scaler = MinMaxScaler()
train[numeric] = scaler.fit_transform(train[numeric])
test[numeric] = scaler.transform(test[numeric])
y_train = train.pop("mpg")
lm = sm.OLS(y_train, sm.add_constant(train)).fit()
print(lm.summary())
