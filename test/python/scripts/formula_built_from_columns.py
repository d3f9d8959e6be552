import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
formula = "progression ~ " + " + ".join(df.columns.difference(["progression", "s2"]))
sm.OLS.from_formula(formula, df).fit()
sm.formula.ols("{} ~ {}".format("progression", "+".join(["bmi", "bp"])), data=df).fit()
