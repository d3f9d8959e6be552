import pandas as pd
from sklearn.linear_model import LinearRegression

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
model = LinearRegression()
for column in df.columns[2:5]:
    model.fit(df[column].values.reshape(-1, 1), df[["progression"]])
    df["residual"] = df["progression"] - model.predict(df[[column]].values).ravel()
    print(f"{column}: {model.coef_[0][0]:.2f} x + {model.intercept_[0]:.2f}")
