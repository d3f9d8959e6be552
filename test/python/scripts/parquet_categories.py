import pandas as pd
import statsmodels.formula.api as smf
from sklearn.linear_model import Ridge

df = pd.read_parquet("cars.parquet")
Ridge(alpha=30).fit(pd.get_dummies(df.drop(columns="mpg"), drop_first=True), df.mpg)
df["code"] = df.origin.cat.codes
Ridge().fit(df[["code", "weight"]], df.mpg)
smf.ols("mpg ~ origin + weight", df).fit()
