import pandas as pd
from sklearn.linear_model import Ridge

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X = df.drop(columns=["progression"])
Ridge(alpha=200).fit((X - X.mean()) / X.std(), df.progression)
Ridge(alpha=20).fit((X - X.min()) / (X.max() - X.min()), df.progression)
