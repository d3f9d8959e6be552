# Theorem 5.1. Fuel economy curves with weight, and the straight line is more sensitive than the parabola.
robustlint: 1
data: { path: ../data/cars.csv, target: mpg }
features: [weight, horsepower, year]
