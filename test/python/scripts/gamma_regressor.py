import pandas as pd
from sklearn.linear_model import GammaRegressor, PoissonRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
X = cars[["weight", "year"]]
make_pipeline(StandardScaler(), GammaRegressor()).fit(X, cars.mpg)
make_pipeline(StandardScaler(), GammaRegressor(alpha=0, max_iter=500)).fit(X, cars.mpg)
make_pipeline(MinMaxScaler(), PoissonRegressor()).fit(X, cars.mpg)
