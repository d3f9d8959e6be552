import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("../../fixtures/reference/data/randhie.csv")
X = sm.add_constant(df[["lncoins", "disea"]])
sm.GLM(df.mdvis, X).fit()
sm.GLM(df.mdvis + 1, X, family=sm.families.Gamma(link=sm.families.links.Log())).fit()
sm.GLM(df.mdvis, X, sm.families.Poisson(), freq_weights=df.row_weight, var_weights=df.lpi + 1).fit()
sm.GLM(df.mdvis, X, family=sm.families.Poisson(), weights=df.row_weight).fit()
