import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X = df.iloc[:, :4].values
X = np.append(arr=np.ones((442, 1)).astype(int), values=X, axis=1)
sm.OLS(df.progression.values, X[:, [0, 1, 3, 4]]).fit()
df["intercept"] = 1
sm.OLS(df.progression, df[["bmi", "intercept"]]).fit()
