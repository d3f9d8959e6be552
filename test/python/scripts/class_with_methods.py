import pandas as pd
from sklearn.linear_model import Ridge

class Trainer:
    def __init__(self, path, alpha=1.0):
        self.data = pd.read_csv(path)
        self.model = Ridge(alpha=alpha)

    def train(self, *columns):
        self.model.fit(self.data[list(columns)], self.data["progression"])
        return self


Trainer("../../fixtures/reference/data/diabetes.csv", alpha=40).train("bmi", "s5")
