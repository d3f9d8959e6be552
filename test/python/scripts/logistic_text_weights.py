import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X = StandardScaler().fit_transform(cars[["mpg", "displacement", "weight"]])
LogisticRegression(class_weight={"Japan": 2.5}).fit(X, cars.origin)
LogisticRegression(class_weight="balanced").fit(X, cars.origin)
