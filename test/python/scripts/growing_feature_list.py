import pandas as pd
from sklearn.linear_model import LinearRegression

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
chosen = []
for i, column in enumerate(f"s{n}" for n in range(1, 4)):
    chosen.append(column)
    if i == 0:
        continue
    LinearRegression().fit(df[chosen + ["bmi"]], df["progression"])
