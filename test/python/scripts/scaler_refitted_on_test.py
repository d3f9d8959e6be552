import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X_train, X_test, y_train, y_test = train_test_split(df.drop(columns=["progression"]), df.progression, random_state=2)
scaler = MinMaxScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.fit_transform(X_test)
Ridge().fit(X_train, y_train)
