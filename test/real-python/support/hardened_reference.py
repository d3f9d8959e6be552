"""What a hardened model should give, worked out without the code of its module."""

import math

import numpy as np
from scipy.interpolate import BSpline
from scipy.optimize import minimize
from scipy.special import boxcox, expit, ndtr
from scipy.stats import yeojohnson


def predict(document, table):
    """Reads the JSON one row at a time, as docs/harden.md describes it."""
    mean = {"identity": float, "logit": expit, "probit": ndtr, "log": math.exp}[document["link"]]
    return np.array([mean(_score(document, row)) for row in table.to_dict("records")])


def _score(document, row):
    def source(place):
        spec = document["sources"][place]
        if "column" in spec:
            cell = row[spec["column"]]
            return spec["levels"].index(str(cell)) if "levels" in spec else float(cell)
        key = [sum(value(k["step"]) > edge for edge in k["edges"]) if "edges" in k else value(k["step"]) for k in spec["keys"]]
        key = [None if math.isnan(part) else part for part in key]
        found = next(case["value"] for case in spec["cases"] if case["key"] == key)
        return math.nan if found is None else found

    def value(place):
        step = document["steps"][place]
        x, a, b = (value(step[key]) if key in step else None for key in ("of", "left", "right"))
        return {
            "constant": lambda: step["value"],
            "input": lambda: source(step["input"]),
            "indicator": lambda: float(source(step["input"]) == step["level"]),
            "affine": lambda: (x - step["shift"]) / step["unit"],
            "sum": lambda: a + b,
            "difference": lambda: a - b,
            "product": lambda: a * b,
            "quotient": lambda: a / b,
            "log": lambda: math.log(x),
            "box-cox": lambda: float(boxcox(x, step["lambda"])),
            "yeo-johnson": lambda: yeojohnson(np.array([x]), step["lambda"])[0],
            "impute": lambda: step["value"] if math.isnan(x) else x,
            "bands": lambda: _band(step, x),
            "gate": lambda: a if math.isnan(a) else b if a else 0.0,
            "spline": lambda: _spline(step, x),
        }[step["kind"]]()

    offset = value(document["offset"]) if "offset" in document else 0
    return offset + sum(term["coefficient"] * value(term["step"]) for term in document["terms"])


def _band(step, x):
    found = step["values"][sum(x > edge or (x == edge and step["closed"] == "left") for edge in step["edges"])]
    return math.nan if found is None or math.isnan(x) else found


def _spline(step, x):
    knots, degree = step["knots"], step["degree"]
    spline = BSpline(knots, np.eye(len(knots) - degree - 1)[step["index"]], degree)
    edge = min(max(x, knots[degree]), knots[-1 - degree])
    return float(spline(edge) + (step["outside"] == "linear") * (x - edge) * spline(edge, 1))


def linear_attack(model, train, test, names, target, epsilon):
    """The attacked training loss of a linear `model`, of least squares and at the optimum; and its two test losses."""
    centre, sd = train[names].mean(), train[names].std(ddof=0)
    z, y = ((train[names] - centre) / sd).to_numpy(), train[target].to_numpy()
    reach = epsilon * np.linalg.norm(z, axis=1).mean()

    def attacked(theta):
        return np.mean((np.abs(theta[0] + z @ theta[1:] - y) + reach * np.linalg.norm(theta[1:])) ** 2) / 2

    def really_attacked(rows):
        slopes = np.array([(model(rows.assign(**{name: rows[name] + sd[name]})) - model(rows))[0] for name in names])
        move = reach * sd * slopes / np.linalg.norm(slopes)
        losses = [(model(rows[names] + sign * move) - rows[target]) ** 2 / 2 for sign in (1, -1)]
        return np.maximum(*losses).mean()

    plain = np.linalg.lstsq(np.c_[np.ones(len(z)), z], y, rcond=None)[0]
    best = minimize(attacked, plain, method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-12, "maxiter": 50_000, "maxfev": 50_000})
    clean = np.mean((model(test) - test[target]) ** 2) / 2
    return {"trained": really_attacked(train), "unhardened": attacked(plain), "optimum": best.fun, "tested": [clean, really_attacked(test)]}
