import pandas as pd
from sklearn.linear_model import LinearRegression

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X = pd.DataFrame({"pace": cars["acceleration"] / 10})
for power in range(2, 5):
    X[f"pace_{power}"] = X["pace"] ** power
LinearRegression().fit(X, cars["mpg"])
