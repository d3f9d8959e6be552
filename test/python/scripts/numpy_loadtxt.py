import numpy as np
from sklearn.linear_model import Ridge

data = np.loadtxt("../../fixtures/reference/data/diabetes.csv", delimiter=",", skiprows=1)
X, y = data[:, :-1], data[:, -1]
X = (X - X.mean(axis=0)) / X.std(axis=0)
Ridge(alpha=30).fit(X, y)
