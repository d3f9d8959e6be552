import pandas as pd
from sklearn.linear_model import LogisticRegression

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv")
birds["sex"] = birds["sex"].fillna(birds["sex"].mode()[0])
birds = birds.fillna({"bill_length": 40, "body_mass": birds.body_mass.mean()})
birds["sex"] = birds["sex"].replace({"MALE": 0, "FEMALE": 1}).astype(int)
LogisticRegression().fit(birds[["bill_length", "body_mass"]], birds["sex"])
