import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import OneHotEncoder

dataset = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X = dataset.iloc[:, 2:].values
y = dataset.iloc[:, 1].values
ct = ColumnTransformer(transformers=[("encoder", OneHotEncoder(), [6])], remainder="passthrough")
X = np.array(ct.fit_transform(X))
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
regressor = LinearRegression()
regressor.fit(X_train, y_train)
regressor.score(X_test, y_test)
