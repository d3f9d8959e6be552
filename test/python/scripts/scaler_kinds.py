import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, PolynomialFeatures, RobustScaler, StandardScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X, y = df[["age", "bmi", "bp", "s1", "sex"]], df["progression"]
scalers = [
    MinMaxScaler(feature_range=(-1, 1)),
    RobustScaler(),
    RobustScaler(quantile_range=(10, 90), with_centering=False),
    StandardScaler(with_mean=False),
    StandardScaler(with_std=False),
    MaxAbsScaler(),
]
for scaler in scalers:
    make_pipeline(scaler, PolynomialFeatures(2), Ridge(alpha=5)).fit(X, y)
