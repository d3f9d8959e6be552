import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

np.random.seed(12)
df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
y = df.pop("progression")
for attempt in range(2):
    X_train, X_test, y_train, y_test = train_test_split(df, y, test_size=0.3)
    Ridge().fit(X_train, y_train).score(X_test, y_test)
