import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

data = pd.read_csv("../../fixtures/reference/data/breast-cancer.csv")
data.diagnosis = [1 if each == "malignant" else 0 for each in data.diagnosis]
y = data.diagnosis.values
x_data = data.drop(["diagnosis"], axis=1)
x = (x_data - np.min(x_data, axis=0)) / (np.max(x_data, axis=0) - np.min(x_data, axis=0)).values
x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.2, random_state=42)
LogisticRegression().fit(x_train, y_train).score(x_test, y_test)
