import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna().drop_duplicates(subset=["name"]).sort_values("name")
cars.columns = [name.upper() for name in cars.columns]
X_train, X_test, y_train, y_test = train_test_split(cars[["WEIGHT"]], cars["MPG"], random_state=1)
LinearRegression().fit(X_train, y_train).score(X_test, y_test)
