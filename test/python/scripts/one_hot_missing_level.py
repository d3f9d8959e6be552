import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna(subset=["body_mass"])
columns = make_column_transformer((OneHotEncoder(), ["sex"]), (StandardScaler(), ["flipper_length"]))
make_pipeline(columns, Ridge()).fit(birds, birds["body_mass"])
