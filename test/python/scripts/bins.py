import pandas as pd
import statsmodels.formula.api as smf
from sklearn.linear_model import Ridge

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
df["age_group"] = pd.cut(df["age"], bins=[0, 35, 50, 65, 100], labels=["young", "adult", "middle", "senior"])
df["pressure"] = pd.qcut(df["bp"], 4, labels=False)
X = pd.get_dummies(df[["age_group", "pressure", "bmi"]], drop_first=True)
Ridge(alpha=10).fit(X, df["progression"])
smf.ols("progression ~ age_group + bmi", df).fit()
