import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X, y = df[["bmi", "s5"]], df["progression"]
Pipeline([("poly", PolynomialFeatures(degree=3)), ("linear", LinearRegression(fit_intercept=False))]).fit(X, y)
make_pipeline(StandardScaler(), PolynomialFeatures(2), Ridge(alpha=40, fit_intercept=False)).fit(X, y)
make_pipeline(PolynomialFeatures(2), StandardScaler(), Ridge(alpha=4)).fit(X, y)
LinearRegression(fit_intercept=False).fit(X, y)
