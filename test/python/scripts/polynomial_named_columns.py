import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

cars = pd.read_csv("../../fixtures/reference/data/cars.csv").dropna()
base = cars[["acceleration", "cylinders"]]
poly = PolynomialFeatures(2, include_bias=False)
wide = pd.DataFrame(poly.fit_transform(base), columns=poly.get_feature_names_out(base.columns))
LinearRegression().fit(wide[["acceleration", "cylinders^2", "acceleration cylinders"]], cars["mpg"].values)
