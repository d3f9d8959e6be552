import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import OneHotEncoder

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv").dropna().reset_index(drop=True)
encoder = OneHotEncoder(sparse_output=False)
encoded = pd.DataFrame(encoder.fit_transform(birds[["species", "sex"]]), columns=encoder.get_feature_names_out(["species", "sex"]))
X = pd.concat([birds[["flipper_length"]], encoded], axis=1).drop(columns="sex_MALE")
Ridge(alpha=3).fit(X, birds["body_mass"])
