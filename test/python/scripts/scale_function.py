import pandas as pd
from sklearn import linear_model, preprocessing

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X = preprocessing.scale(df[["age", "bmi", "bp"]])
linear_model.Ridge(alpha=50).fit(X, df.progression)
