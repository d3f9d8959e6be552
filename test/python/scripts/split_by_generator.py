import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
rng = np.random.RandomState(4)
order = rng.permutation(len(df))
train = df.iloc[order[:350]]
Ridge(alpha=2).fit(train[["bmi", "s5"]], train.progression)
train = df[rng.rand(len(df)) < 0.7]
Ridge(alpha=2).fit(train[["bmi", "s5"]], train.progression)
