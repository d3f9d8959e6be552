import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna(subset=["body_mass"])
prepare = make_column_transformer(
    (StandardScaler(), make_column_selector(dtype_include=np.number)),
    (make_pipeline(SimpleImputer(strategy="constant", fill_value="missing"), OneHotEncoder(drop="first")), make_column_selector(dtype_exclude="number")),
)
make_pipeline(prepare, Ridge(alpha=2)).fit(birds.drop(columns="body_mass"), birds.body_mass)
