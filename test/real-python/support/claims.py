"""Prints, for each way of making terms, the terms that the real libraries make of rows that the table lacks."""

import json
import sys
import warnings

import numpy as np
import pandas as pd

warnings.simplefilter("ignore")
prelude, cases = json.load(sys.stdin)
shared = {}
exec(prelude, shared)
table = shared["df"]


def claims(column, values):
    if not isinstance(values[0], str):
        values = [near for x in values for near in (np.nextafter(x, -np.inf), float(x), np.nextafter(x, np.inf))]
    return [table.iloc[[row]].assign(**{column: value}) for value in values for row in (0, 9)]


def terms_of(terms, row):
    try:
        made = terms(row)
        cells = np.asarray(made.toarray() if hasattr(made, "toarray") else made, dtype=float).ravel()
    except ValueError:
        return None
    return cells.tolist() if cells.size and np.isfinite(cells).all() else None


results = []
for code, wanted in cases:
    names = {**shared, "df": table.copy()}
    exec(code, names)
    rows = [row for column, values in wanted.items() for row in claims(column, eval(values, names))]
    cells = [{name: None if pd.isna(cell) else cell for name, cell in row.to_dict("records")[0].items()} for row in rows]
    results.append([{"row": own, "terms": terms_of(names["terms"], row)} for own, row in zip(cells, rows)])
print(json.dumps(results))
