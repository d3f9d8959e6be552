import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

train = pd.read_csv("../../fixtures/reference/data/cars-train.csv").dropna()
test = pd.read_csv("../../fixtures/reference/data/cars-test.csv").dropna()
features = ["weight", "horsepower", "year"]
model = make_pipeline(StandardScaler(), Ridge()).fit(train[features], train["mpg"])
model.predict(test[features])
