import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X_train, X_test, y_train, y_test = train_test_split(df[["bmi", "bp", "s5"]], df.progression, random_state=6)
pipe = Pipeline([("scale", StandardScaler()), ("poly", PolynomialFeatures()), ("model", Ridge())])
grid = GridSearchCV(pipe, param_grid={"poly__degree": [1, 2, 3], "model__alpha": np.logspace(-1, 1, 2)}, cv=3, n_jobs=1)
grid.fit(X_train, y_train)
print(grid.best_params_, grid.best_estimator_.predict(X_test))
