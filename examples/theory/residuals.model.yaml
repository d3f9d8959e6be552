# Theorem 5.2. What a linear model cannot explain sets its sensitivity: about ½ (ε × radius × mean |residual|)².
robustlint: 1
data: { path: ../data/diabetes.csv, target: progression }
features: [bmi]
