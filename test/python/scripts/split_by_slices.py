import pandas as pd
from sklearn.linear_model import LinearRegression

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X = df[["bmi", "bp", "s5"]].to_numpy()
y = df["progression"].to_numpy()
cut = int(len(X) * 0.8)
LinearRegression().fit(X[:cut], y[:cut])
