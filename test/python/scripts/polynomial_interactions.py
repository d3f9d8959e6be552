import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X = StandardScaler().fit_transform(df[["age", "sex", "bmi", "bp"]])
for expansion in [PolynomialFeatures(3, interaction_only=True), PolynomialFeatures(degree=(2, 3), include_bias=False)]:
    Ridge(alpha=8).fit(expansion.fit_transform(X), df["progression"])
