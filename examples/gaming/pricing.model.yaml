# The premium is proportional to the expected number of claims. With no threshold, the figure is the premium lost.
robustlint: 1
data: { path: ../data/policies.csv, target: claims, exposure: years }
model: { family: poisson }
features: [mileage, age, parking, area]
basis:
  - { type: log, columns: [mileage] }
  - { type: spline, columns: [age], knots: 3 }
gaming:
  wants: lower
  columns:
    mileage: { down: 20% }
    parking: { to: [garage] }
