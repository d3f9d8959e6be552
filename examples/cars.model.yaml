# Fuel economy of 392 cars. Degree 4 fits the training rows best, and is the easiest to fool.
robustlint: 1
data: { path: data/cars.csv, target: mpg }
features: [horsepower, weight, acceleration, year]
basis:
  - type: polynomial
    degree: 4
