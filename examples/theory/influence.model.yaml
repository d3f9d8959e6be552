# Theorem 4.1. The influence function predicts what training against an attack would cost, without doing it.
# With `--verify all` the report holds the measured sensitivity too, and at this small budget the two agree.
robustlint: 1
data: { path: ../data/breast-cancer.csv, target: diagnosis }
model: { family: logistic }
features: [radius, texture]
attack: { epsilon: 0.01 }
