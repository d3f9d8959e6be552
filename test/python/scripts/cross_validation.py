import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X, y = df[["bmi", "bp", "s5"]], df.progression
folds = KFold(n_splits=5, shuffle=True, random_state=1)
for degree in (1, 2, 3):
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression())
    scores = cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error")
    print(degree, scores.mean())
