import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score

df = pd.read_csv("../../fixtures/reference/data/breast-cancer.csv")
array = df.values
X, Y = array[:, 0:4], array[:, 10]
models = []
models.append(("LR", LogisticRegression(solver="liblinear")))
for name, model in models:
    results = cross_val_score(model, X, Y, cv=KFold(n_splits=10), scoring="accuracy")
    print("%s: %f (%f)" % (name, results.mean(), results.std()))
