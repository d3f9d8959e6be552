# Corollary 6.1. The tangent kernel of a wide network is more sensitive here than a linear model, and no more accurate.
robustlint: 1
data: { path: ../data/diabetes.csv, target: progression }
model: { family: kernel, kernel: ntk, ridge: 0.01 }
features: [age, bmi, bp, s3, s5]
