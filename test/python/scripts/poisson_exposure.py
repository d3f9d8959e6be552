import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("../../fixtures/reference/data/randhie.csv")
X = sm.add_constant(df[["lncoins", "disea", "idp"]])
sm.Poisson(df.mdvis, X, exposure=df.row_weight).fit(disp=False)
sm.GLM(df.mdvis, X, family=sm.families.Poisson(), exposure=df.row_weight, offset=df.lpi / 10).fit()
