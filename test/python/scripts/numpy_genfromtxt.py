import numpy as np
from sklearn.linear_model import LinearRegression

data = np.genfromtxt("../../fixtures/reference/data/cars.csv", delimiter=",", skip_header=1, usecols=(1, 4, 5))
data = data[~np.isnan(data).any(axis=1)]
x = data[:, 1]
LinearRegression().fit(np.column_stack([x, x**2, np.log(data[:, 2])]), data[:, 0])
