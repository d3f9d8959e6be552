import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X_train, X_test, y_train, y_test = train_test_split(cars[["horsepower", "weight"]], cars.mpg, test_size=0.5, random_state=8)
for spline in [
    SplineTransformer(),
    SplineTransformer(n_knots=4, degree=2, knots="quantile"),
    SplineTransformer(6, include_bias=False, extrapolation="linear"),
]:
    make_pipeline(spline, StandardScaler(), Ridge(alpha=0.5)).fit(X_train, y_train).score(X_test, y_test)
