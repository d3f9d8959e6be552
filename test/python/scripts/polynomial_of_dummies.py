import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna()
columns = ColumnTransformer([("n", StandardScaler(), ["flipper_length", "bill_depth"]), ("c", OneHotEncoder(), ["species"])])
make_pipeline(columns, PolynomialFeatures(2), Ridge(alpha=1.5)).fit(birds, birds.body_mass)
make_pipeline(columns, PolynomialFeatures(2), LinearRegression()).fit(birds, birds.body_mass)
