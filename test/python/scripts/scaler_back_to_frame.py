import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X = df.drop(columns="progression")
scaled = pd.DataFrame(StandardScaler().fit_transform(X), columns=X.columns, index=X.index)
Ridge(alpha=10).fit(scaled[["bmi", "s5", "bp"]], df["progression"])
