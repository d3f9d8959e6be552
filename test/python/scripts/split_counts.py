import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X, y = df.iloc[:, :-1].values, df.iloc[:, -1].values
for sizes in [{"test_size": 100}, {"train_size": 0.6}, {"train_size": 200, "test_size": 0.1}, {"test_size": 1 / 3}]:
    a, b, c, d = train_test_split(X, y, random_state=4294967295, **sizes)
    LinearRegression().fit(a, c).score(b, d)
