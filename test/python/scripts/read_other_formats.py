import pandas as pd
from sklearn.linear_model import LinearRegression

for table in [pd.read_table("../../fixtures/tables/tabs.tsv"), pd.read_csv("../../fixtures/tables/semicolons-decimal-commas.csv", sep=";", decimal=","), pd.read_parquet("../../fixtures/tables/parquet.parquet")]:
    numbers = table.select_dtypes("number").dropna()
    LinearRegression().fit(numbers.iloc[:, 1:], numbers.iloc[:, 0])
