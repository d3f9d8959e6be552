import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("../../fixtures/reference/data/breast-cancer.csv")
df["malignant"] = np.where(df["diagnosis"] == "malignant", 1, 0)
X = sm.add_constant(df[["radius", "texture"]])
model = sm.Logit(df["malignant"], X)
result = model.fit(disp=0, maxiter=100)
sm.GLM(df["malignant"], X, family=sm.families.Binomial()).fit()
