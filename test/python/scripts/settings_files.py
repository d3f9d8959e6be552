import json
import os
import tomllib

import pandas as pd
import yaml
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

here = os.path.dirname(os.path.abspath(__file__))
params = yaml.safe_load(open(os.path.join(here, "params.yaml")))["train"]
with open("ridge.json") as file:
    ridge = json.load(file)
with open("data.toml", "rb") as file:
    data = tomllib.load(file)["data"]

df = pd.read_csv(data["path"])
model = make_pipeline(StandardScaler(), PolynomialFeatures(params.get("degree", 2)), Ridge(**ridge))
model.fit(df[params["features"]], df[data["target"]])
