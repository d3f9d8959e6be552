import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X = df[["bmi", "s5"]].values
y = df["progression"].values.reshape(-1, 1)
scaler = StandardScaler()
X = scaler.fit_transform(X)
y = scaler.fit_transform(y)
Ridge(alpha=3.0).fit(X, y.ravel())
