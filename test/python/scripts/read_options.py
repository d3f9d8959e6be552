import pandas as pd
from sklearn.linear_model import LinearRegression

names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "y"]
df = pd.read_csv("../../fixtures/reference/data/diabetes.csv", header=None, names=names, skiprows=11, nrows=300, usecols=["c", "d", "y"])
LinearRegression().fit(df[["c", "d"]], df.y)
