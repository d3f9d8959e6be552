import pandas as pd
from sklearn.linear_model import LogisticRegression

df = pd.read_csv("../../fixtures/reference/data/breast-cancer.csv")
X, y = df[["radius", "texture"]] / 10, df["diagnosis"]
LogisticRegression(solver="liblinear").fit(X, y)
LogisticRegression(solver="liblinear", C=0.1, intercept_scaling=5).fit(X, y)
