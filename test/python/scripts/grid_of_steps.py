import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

df = pd.read_csv("../../fixtures/reference/data/breast-cancer.csv")
pipe = Pipeline([("scale", None), ("clf", LogisticRegression())])
grids = [{"scale": [StandardScaler(), MinMaxScaler()], "clf__C": [0.1]}, {"clf__C": [1, 10]}]
GridSearchCV(pipe, grids, scoring="accuracy", cv=2).fit(df[["radius", "texture"]], df.diagnosis)
