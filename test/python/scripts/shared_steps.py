import pandas as pd

TARGET = "mpg"


def load_cars(path="../../fixtures/reference/data/cars.csv"):
    cars = pd.read_csv(path)
    cars.dropna(inplace=True)
    return cars
