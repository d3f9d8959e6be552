import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

def add_ratio(table):
    table["ratio"] = table["horsepower"] / table["weight"]
    return table


cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X = cars[["horsepower", "weight"]].copy()
chosen = ColumnTransformer([("ratio", StandardScaler(), ["ratio", "weight"])])
make_pipeline(FunctionTransformer(add_ratio), chosen, Ridge()).fit(X, cars.mpg)
LinearRegression().fit(X, cars.mpg)
