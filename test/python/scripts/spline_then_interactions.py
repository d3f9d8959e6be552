import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer, StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
columns = ColumnTransformer([("curve", SplineTransformer(n_knots=3), ["weight"]), ("year", StandardScaler(), ["year"])])
make_pipeline(columns, PolynomialFeatures(2, interaction_only=True), Ridge(alpha=0.1)).fit(cars, cars.mpg)
