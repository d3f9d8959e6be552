import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X = StandardScaler().fit_transform(cars[["weight", "horsepower", "year"]])
X = PolynomialFeatures(degree=3, include_bias=False).fit_transform(X)
X_train, X_test, y_train, y_test = train_test_split(X, cars["mpg"], test_size=0.3, random_state=101)
Ridge(alpha=2).fit(X_train, y_train).score(X_test, y_test)
