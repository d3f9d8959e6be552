"""The real tables of the precision benchmark. Each library's documentation credits its own; see test/fixtures for ours."""

from pathlib import Path

import pandas as pd
import statsmodels.api as sm
from sklearn import datasets
from vega_datasets import local_data


def ours(name):
    return pd.read_csv(Path(__file__).parent.parent / "test/fixtures/reference/data" / f"{name}.csv")


def statsmodels(name):
    return getattr(sm.datasets, name).load_pandas().data


def tables():
    """Name, table, target, family and the columns that are no features. The first four features also get a polynomial."""
    star98 = statsmodels("star98").iloc[:, :14]
    star98["share_above"] = star98.NABOVE / (star98.NABOVE + star98.NBELOW)
    cancer = datasets.load_breast_cancer(as_frame=True).frame
    for name, table, target, family, unused in [
        ("diabetes", ours("diabetes")[["bmi", "bp", "s5", "age", "sex", "s1", "s2", "s3", "s4", "s6", "progression"]], "progression", "linear", []),
        ("cars", ours("cars"), "mpg", "linear", ["name", "origin"]),
        ("penguins", ours("penguins"), "body_mass", "linear", ["species", "island", "sex"]),
        ("breast-cancer", cancer.iloc[:, [*range(10), -1]], "target", "logistic", []),
        ("randhie", ours("randhie"), "mdvis", "poisson", ["row_weight"]),
        ("wine", datasets.load_wine(as_frame=True).frame, "alcohol", "linear", ["target"]),
        ("iris", datasets.load_iris(as_frame=True).frame, "petal width (cm)", "linear", ["target"]),
        ("anes96", statsmodels("anes96"), "vote", "logistic", ["popul"]),
        ("fair", statsmodels("fair"), "affairs", "linear", []),
        ("star98", star98, "share_above", "linear", ["NABOVE", "NBELOW"]),
        ("macrodata", statsmodels("macrodata"), "unemp", "linear", ["year", "quarter"]),
        ("statecrime", statsmodels("statecrime"), "violent", "linear", []),
        ("seattle-weather", local_data.seattle_weather(), "temp_max", "linear", ["date", "weather"]),
    ]:
        yield name, table.drop(columns=unused).dropna().astype(float).reset_index(drop=True), target, family
