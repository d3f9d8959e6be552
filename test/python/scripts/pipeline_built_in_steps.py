import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

def build(degree=2, **options):
    steps = [("scale", StandardScaler())]
    if degree > 1:
        steps.append(("poly", PolynomialFeatures(degree)))
    return Pipeline(steps + [("ridge", Ridge(**options))])


df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
pipe = build(3, alpha=30)
pipe.steps.insert(0, ("fill", SimpleImputer()))
pipe.fit(df[["bmi", "bp"]], df.progression)
print(pipe.named_steps["ridge"].coef_, pipe[:-1].get_feature_names_out())
