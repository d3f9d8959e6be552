import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import OneHotEncoder, StandardScaler

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
train, test = train_test_split(cars, test_size=0.2, random_state=4)
encoder = OneHotEncoder(drop="first", sparse_output=False).fit(train[["origin"]])
scaler = StandardScaler().fit(train[["weight", "year"]])


def prepare(part):
    return np.concatenate([scaler.transform(part[["weight", "year"]]), encoder.transform(part[["origin"]])], axis=1)


Ridge(alpha=5).fit(prepare(train), train.mpg).score(prepare(test), test.mpg)
