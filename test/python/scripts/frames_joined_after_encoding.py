import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import OneHotEncoder

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X, y = cars[["weight", "year", "origin"]], cars["mpg"]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
encoded_train = pd.DataFrame(encoder.fit_transform(X_train[["origin"]]))
encoded_test = pd.DataFrame(encoder.transform(X_test[["origin"]]))
encoded_train.index = X_train.index
encoded_test.index = X_test.index
wide_train = pd.concat([X_train.drop("origin", axis=1), encoded_train], axis=1)
wide_test = pd.concat([X_test.drop("origin", axis=1), encoded_test], axis=1)
wide_train.columns = wide_train.columns.astype(str)
wide_test.columns = wide_test.columns.astype(str)
Ridge().fit(wide_train, y_train).score(wide_test, y_test)
