import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X, y = df[["bmi", "bp", "s5"]], df.progression
model = make_pipeline(StandardScaler(), PolynomialFeatures(), Ridge())
model.set_params(polynomialfeatures__degree=3, ridge__alpha=25).fit(X, y)
model.named_steps["ridge"].alpha = 300
model.fit(X, y)
model[-1].set_params(alpha=2)
model.fit(X, y, ridge__sample_weight=df.age)
