import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import LabelEncoder, StandardScaler

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna()
le = LabelEncoder()
for column in ["species", "island", "sex"]:
    birds[column] = le.fit_transform(birds[column])
X = birds.drop("sex", axis=1)
LogisticRegression(max_iter=1000).fit(StandardScaler().fit_transform(X), birds["sex"])
