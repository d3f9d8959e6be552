import pandas as pd
from sklearn.linear_model import LinearRegression

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
for column in ["bmi", "s3"]:
    q1, q3 = df[column].quantile(0.25), df[column].quantile(0.75)
    df = df[(df[column] >= q1 - 1.5 * (q3 - q1)) & (df[column] <= q3 + 1.5 * (q3 - q1))]
LinearRegression().fit(df[["bmi", "s3"]], df["progression"])
