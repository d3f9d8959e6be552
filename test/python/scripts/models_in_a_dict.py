import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split

df = pd.read_csv("../../fixtures/reference/data/diabetes.csv")
X_train, X_test, y_train, y_test = train_test_split(df.drop(columns="progression"), df.progression, random_state=9)


def evaluate(name, model):
    model.fit(X_train, y_train)
    predictions = model.predict(X_test)
    return {"name": name, "mse": mean_squared_error(y_test, predictions), "r2": model.score(X_test, y_test)}


models = {"Linear": LinearRegression(), "Ridge": Ridge(alpha=500)}
results = []
best, best_score = None, -1
for name, model in models.items():
    results.append(evaluate(name, model))
    if results[-1]["r2"] > best_score:
        best, best_score = name, results[-1]["r2"]
print(pd.DataFrame(results).sort_values("mse"))
