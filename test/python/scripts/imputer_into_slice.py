import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression

dataset = pd.read_csv("../../fixtures/reference/data/cars.csv")
dataset = dataset[dataset.mpg.notnull()]
X = dataset.iloc[:, 2:8].values
y = dataset.iloc[:, 1].values
imputer = SimpleImputer(missing_values=np.nan, strategy="mean")
imputer.fit(X[:, 1:3])
X[:, 1:3] = imputer.transform(X[:, 1:3])
LinearRegression().fit(X, y)
