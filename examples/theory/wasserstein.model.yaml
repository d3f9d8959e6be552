# Theorem 6.1. An attacker who may spend the whole budget on one row does several times the harm.
robustlint: 1
data: { path: ../data/diabetes.csv, target: progression }
features: [bmi, bp, s5]
attack: { wasserstein: 1 }
