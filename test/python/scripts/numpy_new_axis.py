import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
x = np.array(df["bmi"])
y = np.asarray(df["progression"], dtype=float)
LinearRegression().fit(x[:, np.newaxis], y)
LinearRegression().fit(np.c_[x, np.sqrt(x)], y)
LinearRegression().fit(np.vstack([x, df.bp]).T, y)
