import pandas as pd
from sklearn.linear_model import PoissonRegressor
from sklearn.model_selection import train_test_split

df = pd.read_csv("../../fixtures/reference/data/randhie.csv")
X = df[["lncoins", "lpi", "disea", "idp"]]
X_train, X_test, y_train, y_test, w_train, w_test = train_test_split(X, df.mdvis, df.row_weight, random_state=5)
PoissonRegressor(alpha=0.01).fit(X_train, y_train, sample_weight=w_train)
