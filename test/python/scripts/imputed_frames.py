import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna(subset=["mpg"]).select_dtypes(exclude=["object"])
X_train, X_test, y_train, y_test = train_test_split(cars.drop(["mpg"], axis=1), cars.mpg, random_state=0)
imputer = SimpleImputer()
imputed_train = pd.DataFrame(imputer.fit_transform(X_train))
imputed_test = pd.DataFrame(imputer.transform(X_test))
imputed_train.columns = X_train.columns
imputed_test.columns = X_test.columns
LinearRegression().fit(imputed_train, y_train).score(imputed_test, y_test)
