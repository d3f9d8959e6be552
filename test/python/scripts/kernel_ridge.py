import pandas as pd
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import StandardScaler

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna().head(120)
X = StandardScaler().fit_transform(birds[["bill_length", "flipper_length"]])
y = birds.body_mass / 1000
KernelRidge().fit(X, y)
KernelRidge(kernel="rbf", alpha=0.3).fit(X, y)
KernelRidge(kernel="poly", degree=2, coef0=2, gamma=0.3).fit(X, y, sample_weight=birds.bill_depth)
