import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna(subset=["mpg"])
for imputer in [SimpleImputer(strategy="most_frequent"), SimpleImputer(strategy="constant", fill_value=100), SimpleImputer(strategy="constant")]:
    make_pipeline(imputer, StandardScaler(), Ridge()).fit(cars[["horsepower", "weight"]], cars["mpg"])
