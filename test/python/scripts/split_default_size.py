import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.model_selection import train_test_split

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X = df.drop("progression", axis=1)
y = df["progression"]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
reg = LinearRegression().fit(X_train, y_train)
y_pred = reg.predict(X_test)
print("RMSE", np.sqrt(mean_squared_error(y_test, y_pred)), r2_score(y_test, y_pred))
print(pd.DataFrame(reg.coef_, X.columns, columns=["coefficient"]))
reg.score(X_test, y_test)
