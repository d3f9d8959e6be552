"""The shapes of model that practitioners bring, each beside the script that would train it once.

    python shapes.py FOLDER TIMES NAME ...

Writes FOLDER/NAME/ with table.csv and train.py, and a model config unless the script itself is what to lint.
Each table has TIMES as many rows as its shape says.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER, TIMES, NAMES = sys.argv[1], int(sys.argv[2]), sys.argv[3:]
READ = 'table = pd.read_csv("table.csv")\ny = table.pop("y")\n'


def columns(random, rows, count, sources=3, noise=0.7):
    rows *= TIMES
    x = random.normal(size=(rows, sources)) @ random.normal(size=(sources, count)) / sources**0.5 + noise * random.normal(size=(rows, count))
    return x, pd.DataFrame(x, columns=[f"x{j}" for j in range(count)])


def insurance(random):
    """50,000 policies, with factors of 20, 100 and 500 levels."""
    x, table = columns(random, 50_000, 10)
    eta = x @ random.normal(size=10) * 0.1 - 1.5
    for levels in (20, 100, 500):
        share = np.arange(1, levels + 1) ** -0.6
        level = random.choice(levels, len(table), p=share / share.sum())
        table[f"factor{levels}"], eta = [f"L{k}" for k in level], eta + random.normal(size=levels)[level] * 0.2
    fit = 'PoissonRegressor(alpha=1e-9, solver="newton-cholesky").fit(csr_matrix(pd.get_dummies(table, drop_first=True, dtype=float)), y)'
    imports = "from scipy.sparse import csr_matrix\nfrom sklearn.linear_model import PoissonRegressor"
    return table.assign(y=random.poisson(np.exp(eta))), {"family": "poisson"}, imports, fit


def houses(random):
    """1,460 sales, with 37 measurements and 43 factors that are already one-hot columns."""
    x, table = columns(random, 1460, 37, 6)
    table["x35"], y = table.x0 + table.x1 + 0.05 * random.normal(size=len(table)), x[:, :15] @ random.normal(size=15) * 0.1
    for j in range(43):
        levels = [2, 3, 4, 5, 6, 8, 5, 4, 9, 15, 6][j % 11] if j else 25
        share = 0.6 ** np.arange(levels) + 0.01
        level = random.choice(levels, len(table), p=share / share.sum())
        table[f"c{j}"], y = [f"v{k}" for k in level], y + random.normal(size=levels)[level] * 0.05
    table = pd.get_dummies(table, dtype=int).assign(y=12 + y + 0.12 * random.normal(size=len(table)))
    return table, {"ridge": 0.007}, "from sklearn.linear_model import Ridge", "Ridge(10).fit(table, y)"


def wide(random):
    """2,000 rows of 300 columns that come from 20 sources."""
    x, table = columns(random, 2000, 300, 20, 0.1)
    y = x[:, :10] @ random.normal(size=10) + random.normal(size=len(table))
    return table.assign(y=y), {}, "from sklearn.linear_model import LinearRegression", "LinearRegression().fit(table, y)"


def classes(random):
    """50,000 rows of 20 columns, in 10 classes."""
    x, table = columns(random, 50_000, 20)
    y = [f"k{k}" for k in (x @ random.normal(size=(20, 10)) * 0.4 + random.gumbel(size=(len(table), 10))).argmax(1)]
    model = {"family": "multinomial", "ridge": 1 / len(table)}
    return table.assign(y=y), model, "from sklearn.linear_model import LogisticRegression", "LogisticRegression(max_iter=1000).fit(table, y)"


def curved(random, rows, count):
    x, table = columns(random, rows, count)
    return table.assign(y=np.sin(x[:, 0]) + 0.3 * x[:, 1] ** 2 + 0.3 * x[:, 2:6].sum(1) + 0.5 * random.normal(size=len(x)))


def kernel(random):
    """2,000 rows of 10 columns."""
    model = {"family": "kernel", "ridge": 0.001}
    return curved(random, 2000, 10), model, "from sklearn.kernel_ridge import KernelRidge", 'KernelRidge(alpha=2, kernel="rbf").fit(table, y)'


def grid(random):
    """A search over 4 degrees and 10 ridges, on 1,000 rows of 8 columns."""
    imports = (
        "import numpy as np\nfrom sklearn.linear_model import Ridge\nfrom sklearn.model_selection import GridSearchCV\n"
        "from sklearn.pipeline import Pipeline\nfrom sklearn.preprocessing import PolynomialFeatures, StandardScaler"
    )
    fit = (
        'steps = Pipeline([("scale", StandardScaler()), ("expand", PolynomialFeatures()), ("fit", Ridge())])\n'
        'GridSearchCV(steps, {"expand__degree": [1, 2, 3, 4], "fit__alpha": np.logspace(-3, 3, 10)}, cv=5).fit(table, y)'
    )
    return curved(random, 1000, 8), None, imports, fit


for seed, shape in enumerate((insurance, houses, wide, classes, kernel, grid)):
    if shape.__name__ in NAMES:
        table, model, imports, fit = shape(np.random.default_rng(seed))
        folder = Path(FOLDER, shape.__name__)
        folder.mkdir(parents=True, exist_ok=True)
        table.to_csv(folder / "table.csv", index=False, float_format="%.6g")
        (folder / "train.py").write_text(f"import pandas as pd\n{imports}\n\n{READ}{fit}\n")
        if model is not None:
            config = {"robustlint": 1, "data": {"path": "table.csv", "target": "y"}, "model": model, "features": list(table)[:-1]}
            (folder / "it.model.json").write_text(json.dumps(config, indent=1))
