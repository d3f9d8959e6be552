"""Predicts fuel economy. robustlint reads this file and the table, and runs neither Python nor this code."""

from pathlib import Path

import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

cars = pd.read_csv(Path(__file__).parent.parent / "data" / "cars.csv").dropna()
X = cars[["horsepower", "weight", "acceleration", "year"]]
X_train, X_test, y_train, y_test = train_test_split(X, cars["mpg"], random_state=0)

model = make_pipeline(StandardScaler(), PolynomialFeatures(degree=4), LinearRegression())
model.fit(X_train, y_train)
print(f"R² on the test rows: {model.score(X_test, y_test):.3f}")
