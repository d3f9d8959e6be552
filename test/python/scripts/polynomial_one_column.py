import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

dataset = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X = dataset.iloc[:, 6:7].values
y = dataset.iloc[:, 1].values
lin_reg = LinearRegression()
lin_reg.fit(X, y)
poly_reg = PolynomialFeatures(degree=4)
X_poly = poly_reg.fit_transform(X)
poly_reg.fit(X_poly, y)
lin_reg_2 = LinearRegression()
lin_reg_2.fit(X_poly, y)
X_grid = np.arange(X.min(), X.max(), 0.1).reshape(-1, 1)
lin_reg_2.predict(poly_reg.fit_transform(X_grid))
