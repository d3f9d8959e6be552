# Theorem 5.2. What a linear model cannot explain sets its sensitivity: about ½ (ε × radius × mean |residual|)².
# The formula assumes normal data. It is close for `age`, and a quarter too high for `bmi`.
robustlint: 1
data: { path: ../data/diabetes.csv, target: progression }
features: [age]
