import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
train, test = train_test_split(cars, test_size=0.2, shuffle=False)
columns = ["weight", "horsepower"]
model = LinearRegression(n_jobs=-1)
model.fit(train[columns], train.mpg)
model.score(test[columns], test.mpg)
