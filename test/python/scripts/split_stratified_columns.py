import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
df["build"] = ["heavy" if bmi > 27 else "light" for bmi in df.bmi]
df["band"] = (df.age > 50) * 5 + 5
for by in [["build", "sex"], ["band", "sex"]]:
    train, test = train_test_split(df, stratify=df[by], random_state=2)
    model = LinearRegression().fit(train[["bmi", "bp"]], train.progression)
    model.score(test[["bmi", "bp"]], test.progression)
