import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import OrdinalEncoder

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna()
birds[["island", "sex"]] = OrdinalEncoder().fit_transform(birds[["island", "sex"]])
birds["species"] = OrdinalEncoder(categories=[["Gentoo", "Adelie", "Chinstrap"]]).fit_transform(birds[["species"]])
LinearRegression().fit(birds.drop(columns="body_mass"), birds["body_mass"])
