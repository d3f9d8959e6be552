"""Runs each script in scripts/ with the real libraries, and writes what they fitted to recorded.json.

With file names as arguments it runs those instead, and prints the result.
"""

import contextlib
import io
import json
import os
import runpy
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas
import sklearn
import statsmodels
import statsmodels.api as sm
from scipy.special import xlogy
from sklearn import kernel_ridge, linear_model, model_selection
from sklearn.base import clone
from sklearn.utils.class_weight import compute_class_weight

HERE = Path(__file__).resolve().parent
fits = []
depth = 0


def glm_loss(family, mean, y):
    if family == "logistic":
        return -xlogy(y, mean) - xlogy(1 - y, 1 - mean)
    if family == "poisson":
        return mean - y + xlogy(y, y / mean)
    if family == "gamma":
        return y / mean + np.log(mean / y) - 1
    return (mean - y) ** 2 / 2


def summary(losses, weights=None):
    weights = np.ones(len(losses)) if weights is None else np.broadcast_to(np.ravel(weights), len(losses))
    return {"rows": int((weights > 0).sum()), "loss": float(np.average(losses, weights=weights))}


def outermost(owner, name):
    """Replaces a function by `replacement(original, ...)`, except in calls that a replacement itself makes."""

    def install(replacement):
        original = getattr(owner, name)

        def patched(*args, **options):
            global depth
            if depth:
                return original(*args, **options)
            depth += 1
            try:
                return replacement(original, *args, **options)
            finally:
                depth -= 1

        # Pipeline reads the signature to see whether a step takes sample_weight.
        patched.__wrapped__ = original
        patched.__name__ = name
        setattr(owner, name, patched)

    return install


def estimator_losses(model, X, y):
    y = np.ravel(y)
    if isinstance(model, linear_model.LogisticRegression):
        return -np.log(model.predict_proba(X)[np.arange(len(y)), np.searchsorted(model.classes_, y)])
    family = {linear_model.PoissonRegressor: "poisson", linear_model.GammaRegressor: "gamma"}.get(type(model))
    return glm_loss(family, np.ravel(model.predict(X)), y.astype(float))


def converging(model):
    """Figures are those of the exact optimum, so solvers are made to reach it."""
    if isinstance(model, linear_model.LinearRegression):
        return {"tol": 1e-15}
    if isinstance(model, linear_model.Ridge):
        return {"solver": "svd"}
    if isinstance(model, kernel_ridge.KernelRidge):
        return {}
    return {"solver": "liblinear" if model.solver == "liblinear" else "newton-cholesky", "tol": 1e-12, "max_iter": 10000}


def dense(X):
    return X.toarray() if hasattr(X, "toarray") else X


def fit_estimator(original, model, X, y, sample_weight=None):
    asked = model.get_params()
    original(model.set_params(**converging(model)), dense(X), y, sample_weight)
    model.set_params(**asked)
    weights = np.ones(len(y)) * (1 if sample_weight is None else np.asarray(sample_weight))
    if getattr(model, "class_weight", None):
        labels = np.ravel(y)
        by_class = compute_class_weight(model.class_weight, classes=model.classes_, y=labels, sample_weight=weights)
        weights = weights * by_class[np.searchsorted(model.classes_, labels)]
    model.record_ = summary(estimator_losses(model, X, y), weights)
    fits.append(model.record_)
    return model


def score_estimator(original, model, X, y, sample_weight=None):
    if len(y) != model.record_["rows"]:
        model.record_["test"] = summary(estimator_losses(model, X, y), sample_weight)
    return original(model, X, y, sample_weight)


def fit_statsmodels(original, model, *args, **options):
    family = {sm.Logit: "logistic", sm.Poisson: "poisson"}.get(type(model))
    weights = model.weights if type(model) is sm.WLS else None
    if type(model) is sm.GLM:
        family = {"Binomial": "logistic", "Poisson": "poisson", "Gamma": "gamma"}.get(type(model.family).__name__)
        weights = model.freq_weights * model.var_weights
        options["tol"] = 1e-12
    result = original(model, *args, **options)
    if type(model) is sm.MNLogit:
        fits.append({"rows": len(model.endog), "loss": -result.llf / len(model.endog)})
        return result
    fits.append(summary(glm_loss(family, np.asarray(result.predict()), np.ravel(model.endog)), weights))
    return result


def polyfit(original, x, y, deg, w=None):
    coefficients = original(x, y, deg, w=w)
    losses = glm_loss("linear", np.polyval(coefficients, np.asarray(x)), np.asarray(y))
    fits.append(summary(losses, None if w is None else np.asarray(w) ** 2))
    return coefficients


def cross_val_score(estimator, X, y=None, **_):
    """Cross-validation counts as one fit on all rows."""
    clone(estimator).fit(X, y)
    return np.zeros(5)


def search(original, grid, X, y, **options):
    """A grid search counts as one fit on all rows for each candidate."""
    for candidate in model_selection.ParameterGrid(grid.param_grid):
        clone(grid.estimator).set_params(**clone(candidate, safe=False)).fit(X, y, **options)
    kept = len(fits)
    original(grid, X, y, **options)
    del fits[kept:]
    return grid


def install():
    for name in ["LinearRegression", "Ridge", "LogisticRegression", "PoissonRegressor", "GammaRegressor", "KernelRidge"]:
        estimator = getattr(linear_model, name, kernel_ridge.KernelRidge)
        outermost(estimator, "fit")(fit_estimator)
        outermost(estimator, "score")(score_estimator)
    for model in [sm.OLS, sm.WLS, sm.Logit, sm.MNLogit, sm.Poisson, sm.GLM]:
        outermost(model, "fit")(fit_statsmodels)
    outermost(np, "polyfit")(polyfit)
    real_search = model_selection.GridSearchCV.fit
    model_selection.GridSearchCV.fit = lambda *args, **options: search(real_search, *args, **options)
    model_selection.cross_val_score = cross_val_score


def record(script):
    fits.clear()
    os.chdir(script.parent)
    sys.argv = [script.name]
    sys.path.insert(0, str(script.parent))
    with contextlib.redirect_stdout(io.StringIO()):
        runpy.run_path(str(script), run_name="__main__")
    return list(fits)


def main():
    warnings.simplefilter("ignore")
    sys.dont_write_bytecode = True
    named = [Path(name).resolve() for name in sys.argv[1:]]
    install()
    scripts = {script.name: record(script) for script in named or sorted((HERE / "scripts").glob("*.py"))}
    versions = {library.__name__: library.__version__ for library in [np, pandas, sklearn, statsmodels]}
    text = json.dumps({"versions": versions, "scripts": scripts}, indent=2) + "\n"
    if named:
        print(text, end="")
    else:
        (HERE / "recorded.json").write_text(text)


if __name__ == "__main__":
    main()
