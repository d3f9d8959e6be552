import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
scaler = StandardScaler()
prepare = Pipeline([("scale", scaler), ("skipped", "passthrough")])
prepare.fit(df[["bmi", "bp"]].head(100))
Ridge(alpha=100).fit(scaler.transform(df[["bmi", "bp"]]), df.progression)
