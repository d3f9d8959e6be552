import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("../../fixtures/reference/data/breast-cancer.csv")
X = StandardScaler().fit_transform(df[["radius", "texture", "symmetry"]])
y = (df["diagnosis"] == "malignant").astype(int)
LogisticRegression(penalty=None).fit(X, y)
LogisticRegression(C=np.inf).fit(X, y)
LogisticRegression(penalty="l2", C=0.01, solver="newton-cg").fit(X, y)
LogisticRegression(C=0.05, fit_intercept=False, l1_ratio=0).fit(X, y)
