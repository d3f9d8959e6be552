import shared_steps
from shared_steps import TARGET
from sklearn.linear_model import LinearRegression

cars = shared_steps.load_cars()
LinearRegression().fit(cars[["weight", "year"]], cars[TARGET])
