"""A regression model trained against adversarial changes of its inputs, written by `robustlint harden`.

    predict(table)

takes a pandas or Polars frame, a structured array or a dict of columns, and returns each row's predicted mean: for a
logistic model, the probability of the class MODEL["positive"]. COLUMNS names the raw columns that it reads. A row with
a missing number gives NaN unless the model fills it in, and a level that training never saw raises ValueError.
"""

import json
import math

import numpy as np

MODEL = json.loads(r'''__MODEL__''')

COLUMNS = list(dict.fromkeys(source["column"] for source in MODEL["sources"] if "column" in source))

_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_MISSING = {"", "na", "n/a", "nan", "none", "null", "#n/a", "<na>", "?"}

_MEANS = {
    "identity": lambda eta: eta,
    "logit": lambda eta: np.exp(-np.logaddexp(0, -eta)),
    "probit": lambda eta: np.vectorize(math.erfc, otypes=[float])(-eta / math.sqrt(2)) / 2,
    "log": np.exp,
}

# Each takes a step and its operands.
_STEPS = {
    "affine": lambda step, x: (x - step["shift"]) / step["unit"],
    "sum": lambda step, a, b: a + b,
    "difference": lambda step, a, b: a - b,
    "product": lambda step, a, b: a * b,
    "quotient": lambda step, a, b: a / b,
    "power": lambda step, x: x ** step["exponent"],
    "log": lambda step, x: np.log(x),
    "exp": lambda step, x: np.exp(x),
    "abs": lambda step, x: np.abs(x),
    "box-cox": lambda step, x: _box_cox(np.log(x), step["lambda"]),
    "yeo-johnson": lambda step, x: np.where(
        x >= 0, _box_cox(np.log1p(x), step["lambda"]), -_box_cox(np.log1p(-x), 2 - step["lambda"])
    ),
    "impute": lambda step, x: np.where(np.isnan(x), step["value"], x),
    "bands": lambda step, x: _bands(x, step["edges"], step["closed"], step["values"]),
    "gate": lambda step, a, b: np.where(np.isnan(a), np.nan, np.where(a != 0, b, 0.0)),
    "spline": lambda step, x: _spline(x, step["knots"], step["degree"], step["index"], step["outside"]),
}


def predict(table):
    """The predicted mean of each row."""
    rows = _Rows(table)
    with np.errstate(all="ignore"):
        eta = sum(term["coefficient"] * rows.step(term["step"]) for term in MODEL["terms"])
        if "offset" in MODEL:
            eta = eta + rows.step(MODEL["offset"])
        return _MEANS[MODEL["link"]](eta)


class _Rows:
    """The model's sources and steps on one table, each worked out once."""

    def __init__(self, table):
        self.table, self.sources, self.steps = table, {}, {}

    def step(self, place):
        if place not in self.steps:
            self.steps[place] = self._evaluate(MODEL["steps"][place])
        return self.steps[place]

    def source(self, place):
        if place not in self.sources:
            source = MODEL["sources"][place]
            self.sources[place] = self._column(source) if "column" in source else self._lookup(source)
        return self.sources[place]

    def _evaluate(self, step):
        if step["kind"] == "constant":
            return np.float64(step["value"])
        if step["kind"] == "input":
            return self.source(step["input"])
        if step["kind"] == "indicator":
            codes = self.source(step["input"])
            return np.where(np.isnan(codes), np.nan, codes == step["level"])
        operands = [self.step(step[key]) for key in ("of", "left", "right") if key in step]
        return _STEPS[step["kind"]](step, *operands)

    def _column(self, source):
        name = source["column"]
        try:
            cells = np.atleast_1d(np.asarray(self.table[name]))
        except Exception as error:  # Each kind of table has an exception of its own for this.
            raise KeyError(f"The table needs a column {name!r}.") from error
        if "levels" in source:
            return _codes(name, cells, source["levels"])
        if cells.dtype.kind in "biuf":
            return cells.astype(float)
        numbers = [_number(cell) for cell in cells]
        if None in numbers:
            raise ValueError(f"The column {name!r} holds {cells[numbers.index(None)]!r}, which is not a number.")
        return np.array(numbers, dtype=float)

    def _lookup(self, source):
        keys = []
        for key in source["keys"]:
            x = self.step(key["step"])
            keys.append(np.where(np.isnan(x), np.nan, np.searchsorted(key["edges"], x)) if "edges" in key else x)
        cases = {tuple(case["key"]): case["value"] for case in source["cases"]}
        values = []
        for row, key in enumerate(zip(*keys)):
            key = tuple(None if np.isnan(part) else part for part in key)
            if key not in cases and None not in key:
                raise ValueError(f"In row {row}, {source['name']!r} has a level or range that training never saw.")
            values.append(cases.get(key))
        return np.array(values, dtype=float)


def _number(cell):
    """NaN for a missing cell, and None for other text."""
    text = str(cell).strip().lower()
    if text in _MISSING:
        return np.nan
    try:
        return _TRUTH[text] if text in _TRUTH else float(text)
    except ValueError:
        return None


def _codes(name, cells, levels):
    """Each cell's place among the levels. A number may be spelt another way, as 4.0 for 4."""
    places = {_number(level): place for place, level in enumerate(levels) if _number(level) is not None}
    places.update({level: place for place, level in enumerate(levels)})
    codes = []
    for cell in cells:
        number = _number(cell)
        spellings = [spelling for spelling in (str(cell), str(cell).strip(), number) if spelling in places]
        if not spellings and (number is None or not np.isnan(number)):
            raise ValueError(f"The column {name!r} holds {cell!r}, a level that training never saw.")
        codes.append(places[spellings[0]] if spellings else np.nan)
    return np.array(codes, dtype=float)


def _box_cox(log, power):
    return np.expm1(power * log) / power if power else log


def _bands(x, edges, closed, values):
    places = np.searchsorted(edges, x, side="left" if closed == "right" else "right")
    return np.where(np.isnan(x), np.nan, np.array(values, dtype=float)[places])


def _spline(x, knots, degree, index, outside):
    """One B-spline by the Cox-de Boor recursion, continued beyond its range as a line or a constant."""
    low, high = knots[degree], knots[-1 - degree]
    inside = np.clip(x, low, high)
    # The upper end of the range belongs to the last interval.
    span = np.minimum(np.searchsorted(knots, inside, side="right"), np.searchsorted(knots, high)) - 1

    def ramp(i, k):
        return 1 / (knots[i + k] - knots[i]) if knots[i + k] > knots[i] else 0.0

    def basis(i, k):
        if k == 0:
            return 1.0 * (span == i)
        rising = (inside - knots[i]) * ramp(i, k) * basis(i, k - 1)
        return rising + (knots[i + k + 1] - inside) * ramp(i + 1, k) * basis(i + 1, k - 1)

    slope = 0.0
    if outside == "linear" and degree > 0:
        slope = degree * (ramp(index, degree) * basis(index, degree - 1) - ramp(index + 1, degree) * basis(index + 1, degree - 1))
    return basis(index, degree) + slope * (x - inside)
