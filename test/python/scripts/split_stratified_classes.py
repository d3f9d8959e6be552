import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna()
X = birds.select_dtypes(include="number")
X_train, X_test, y_train, y_test = train_test_split(X, birds.species, stratify=birds.species, random_state=3)
model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1))
model.fit(X_train, y_train)
model.score(X_test, y_test)
print(classification_report(y_test, model.predict(X_test)))
