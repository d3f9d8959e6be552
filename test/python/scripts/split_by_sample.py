import pandas as pd
from sklearn.linear_model import LinearRegression

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
train = df.sample(frac=0.8, random_state=200)
test = df.drop(train.index)
LinearRegression().fit(train[["bmi", "bp"]], train["progression"])
