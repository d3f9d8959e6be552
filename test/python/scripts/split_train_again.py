import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
full, test = train_test_split(df, test_size=0.2, random_state=11)
train, val = train_test_split(full, test_size=0.25, random_state=11)
train = train.reset_index(drop=True)
val = val.reset_index(drop=True)
y_train = train.progression.values
y_val = val.progression.values
del train["progression"]
del val["progression"]
Ridge(alpha=0.1).fit(train, y_train).score(val, y_val)
