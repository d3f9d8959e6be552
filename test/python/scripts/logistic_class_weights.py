import pandas as pd
from sklearn.linear_model import LogisticRegression

df = pd.read_csv("../../fixtures/reference/data/randhie.csv")
X, y = df[["lncoins", "lpi", "disea"]], df["mdvis"] > 3
LogisticRegression(class_weight="balanced", C=0.01).fit(X, y, sample_weight=df.row_weight)
LogisticRegression(class_weight={0: 1, 1: 4}, C=0.01).fit(X, y.astype(int))
