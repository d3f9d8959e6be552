# Theorem 5.4. Where the plain model fits closely, training on noisy copies makes it more sensitive.
robustlint: 1
data: { path: ../data/breast-cancer.csv, target: perimeter }
features: [radius, texture, symmetry]
smoothing: { sigma: 0.3 }
