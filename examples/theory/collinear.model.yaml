# Theorem 5.3. Radius and perimeter say nearly the same, so their coefficients can be large and cancel.
robustlint: 1
data: { path: ../data/breast-cancer.csv, target: concavity }
features: [radius, perimeter, texture]
