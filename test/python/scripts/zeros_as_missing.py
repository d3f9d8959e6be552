import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("../../fixtures/reference/data/breast-cancer.csv")
columns = ["concavity", "concave_points"]
df[columns] = df[columns].replace(0, np.nan)
for column in columns:
    df[column] = df[column].fillna(df[column].median())
y = df.diagnosis.map({"benign": 0, "malignant": 1}).values
make_pipeline(StandardScaler(), LogisticRegression()).fit(df[columns + ["texture"]], np.ravel(y))
