import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X = df[["bmi", "bp", "s5"]]
y = df["progression"]
sm.OLS(y, X).fit()
results = sm.OLS(endog=y, exog=sm.add_constant(X, prepend=False)).fit(cov_type="HC3")
print(results.summary(), results.params["bmi"])
