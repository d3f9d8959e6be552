import pandas as pd
import sklearn.linear_model
from sklearn.base import clone

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
base = sklearn.linear_model.Ridge(alpha=1000)
clone(base).set_params(alpha=1).fit(X=df[["bmi", "s5"]], y=df.progression)
base.fit(df[["bmi", "s5"]], df.progression)
