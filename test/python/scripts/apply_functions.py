import pandas as pd
from sklearn.linear_model import Ridge

def size_class(cylinders):
    if cylinders <= 4:
        return "small"
    elif cylinders <= 6:
        return "medium"
    return "large"


cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
cars["size"] = cars["cylinders"].apply(size_class)
cars["american"] = cars["origin"].apply(lambda origin: 1 if origin == "USA" else 0)
cars["tonnes"] = cars["weight"].apply(lambda pounds: pounds / 2204.6)
X = pd.concat([cars[["american", "tonnes"]], pd.get_dummies(cars["size"], prefix="size")], axis=1)
Ridge().fit(X, cars["mpg"])
