import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna(subset=["body_mass"])
train, test = train_test_split(birds, test_size=0.3, random_state=4)
train, test = train.copy(), test.copy()
for part in (train, test):
    part["male"] = part["sex"].map({"MALE": 1, "FEMALE": 0}).fillna(0.5)
    part["long"] = np.where(part["bill_length"] > 45, 1, 0)
    part["heavy"] = (part["body_mass"] > 4200).astype(int)
columns = ["male", "long", "bill_depth"]
LogisticRegression().fit(train[columns], train["heavy"]).score(test[columns], test["heavy"])
