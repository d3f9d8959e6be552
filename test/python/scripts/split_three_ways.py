import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

df = pd.read_csv("../../fixtures/reference/data/breast-cancer.csv")
X = df[["radius", "texture", "smoothness"]]
y = df["diagnosis"]
X_train, X_rest, y_train, y_rest = train_test_split(X, y, test_size=0.4, stratify=y, random_state=1)
X_val, X_test, y_val, y_test = train_test_split(X_rest, y_rest, test_size=0.5, stratify=y_rest, random_state=1)
LogisticRegression().fit(X_train, y_train)
