import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import OneHotEncoder

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna()
islands = OneHotEncoder().fit_transform(birds[["island"]]).toarray()
X = np.hstack([islands[:, 1:], birds[["bill_length", "bill_depth"]].values])
LinearRegression().fit(X, birds["body_mass"])
