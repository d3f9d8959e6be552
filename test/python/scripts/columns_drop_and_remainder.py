import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
columns = ColumnTransformer(
    [("unused", "drop", ["name", "displacement"]), ("kept", "passthrough", ["year"]), ("levels", OneHotEncoder(drop="if_binary"), ["origin", "cylinders"])],
    remainder=StandardScaler(),
)
make_pipeline(columns, Ridge(alpha=7)).fit(cars.drop(columns="mpg"), cars.mpg)
