import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
columns = ColumnTransformer([("scaled", StandardScaler(), ["weight"]), ("levels", OneHotEncoder(), ["origin"])])
encoded = columns.fit_transform(cars)
names = ["weight"] + list(columns.named_transformers_["levels"].get_feature_names_out(["origin"]))
model = Pipeline([("scale", StandardScaler()), ("ridge", Ridge())])
model.named_steps.ridge.set_params(alpha=40)
model.fit(pd.DataFrame(encoded, columns=names).drop(columns="origin_USA"), cars.mpg)

encoder = OneHotEncoder(sparse_output=False)
levels = pd.DataFrame(encoder.fit_transform(cars[["origin"]]), columns=encoder.categories_[0], index=cars.index)
Ridge().fit(cars[["weight"]].join(levels[["Japan"]]), cars.mpg)
