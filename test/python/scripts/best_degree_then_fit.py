import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import PolynomialFeatures

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X_train, X_test, y_train, y_test = train_test_split(df[["bmi", "s5"]], df.progression, test_size=0.2, random_state=1)
errors = []
for degree in np.arange(1, 4):
    poly = PolynomialFeatures(degree=degree, include_bias=False)
    wide_train, wide_test = poly.fit_transform(X_train), poly.fit_transform(X_test)
    model = LinearRegression().fit(wide_train, y_train)
    errors.append(mean_squared_error(y_test, model.predict(wide_test)))
    model.score(wide_test, y_test)
print("best", np.argmin(errors) + 1)
