"""How often following a warning helps: python precision.py FOLDER COMMAND...

Each table is split in half at random. robustlint sees one half, with its default settings. For each warning, this
script fits the model and the advised one on that half by itself, attacks both on the other half with the same budget,
and compares their losses. It shares no code with robustlint.
"""

import itertools
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from precision_tables import tables

SPLITS = 20
EPSILON = 0.05
ATTACK_STEPS = 10
DEGREES = (1, 3)
RIDGE = {"linear": 0, "poisson": 0.001, "logistic": 0.001}
MEAN = {"linear": lambda eta: eta, "poisson": np.exp, "logistic": lambda eta: (1 + np.tanh(eta / 2)) / 2}
VARIANCE = {"linear": np.ones_like, "poisson": lambda mean: mean, "logistic": lambda mean: mean * (1 - mean)}
PARTITION = {"linear": lambda eta: eta**2 / 2, "poisson": np.exp, "logistic": lambda eta: np.logaddexp(0, eta)}
TARGETS = {"feature-sensitivity": 0.85, "basis-sensitivity": 0.90}


def attacked_loss(family, train, test, columns, expanded, degree, mutable, reach):
    """Up to a constant. `train` and `test` are standardised features and a target."""
    products = [group for k in range(2, degree + 1) for group in itertools.combinations_with_replacement(expanded, k)]
    terms = [(), *((j,) for j in columns), *products]

    def design(z):
        return np.stack([z[:, list(term)].prod(axis=1) for term in terms], axis=1)

    (z, y), theta = train, np.zeros(len(terms))
    v, penalty = design(z), RIDGE[family] * (np.arange(len(terms)) > 0)

    def objective(at):
        return np.mean(PARTITION[family](v @ at) - y * (v @ at)) + penalty @ at**2 / 2

    for _ in range(1 if family == "linear" else 50):
        mean = MEAN[family](v @ theta)
        hessian = (v.T * VARIANCE[family](mean)) @ v / len(y) + np.diag(penalty)
        step = np.linalg.lstsq(hessian, v.T @ (mean - y) / len(y) + penalty * theta, rcond=1e-13)[0]
        theta = theta - step * next((t for t in 0.5 ** np.arange(30) if objective(theta - t * step) <= objective(theta)), 0)

    z, y = test
    worst = np.full(len(y), -np.inf)
    for sign in (1, -1):
        moved = z
        for _ in range(ATTACK_STEPS if degree > 1 else 1):
            slopes = np.zeros_like(z)
            for term, weight in zip(terms, theta):
                for k, j in enumerate(term):
                    slopes[:, j] += weight * moved[:, list(term[:k] + term[k + 1 :])].prod(axis=1)
            slopes *= mutable
            moved = z + sign * reach * slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + 1e-300)
            eta = design(moved) @ theta
            worst = np.maximum(worst, PARTITION[family](eta) - y * eta)
    return worst.mean()


def judge(folder, command, table, target, family):
    """Each warning on this table: its rule, what it is about, and whether following it helped."""
    features = [column for column in table if column != target]
    many_valued = [j for j, column in enumerate(features) if table[column].nunique() > 2]
    expanded, halves = many_valued[:4], {}
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(SPLITS):
        order = np.random.default_rng(seed).permutation(len(table))
        halves[seed] = table.iloc[order[: len(table) // 2]], table.iloc[order[len(table) // 2 :]]
        halves[seed][0].to_csv(folder / f"{seed}.csv", index=False)
        for degree in DEGREES:
            basis = [{"type": "polynomial", "degree": degree, "columns": [features[j] for j in expanded]}] * (degree > 1)
            model = {"family": family, "ridge": RIDGE[family]}
            config = {"robustlint": 1, "data": {"path": f"{seed}.csv", "target": target}, "model": model, "features": features, "basis": basis}
            (folder / f"{seed}-{degree}.model.json").write_text(json.dumps(config))
    files = sorted(file.name for file in folder.glob("*.model.json"))
    run = subprocess.run([*command, "check", *files, "--format", "json", "--select", ",".join(TARGETS)], cwd=folder, stdout=subprocess.PIPE)
    result = json.loads(run.stdout)
    models = {model["file"]: model for model in result["models"]}

    for finding in result["findings"]:
        if finding["severity"] != "warning":
            continue
        seed, degree = map(int, finding["file"].split(".")[0].split("-"))
        seen = halves[seed][0][features]
        train, test = ((((half[features] - seen.mean()) / seen.std(ddof=0)).to_numpy(), half[target].to_numpy()) for half in halves[seed])
        mutable = (seen.nunique() > 2).to_numpy()
        reach = EPSILON * np.linalg.norm(train[0] * mutable, axis=1).mean()
        kind, name = finding["comparison"].split("/", 1)
        left = [j for j, column in enumerate(features) if kind == "basis" or column != name]
        lower = degree if kind == "features" else int(name.partition("degree=")[2] or 1)
        before = attacked_loss(family, train, test, range(len(features)), expanded, degree, mutable, reach)
        after = attacked_loss(family, train, test, left, [j for j in expanded if j in left], lower, mutable, reach)
        gain = next(other["gain"] for other in models[finding["file"]]["comparisons"] if other["id"] == finding["comparison"])
        yield {"rule": finding["rule"], "about": (degree, name if kind == "features" else kind), "helped": after < before, "gain": gain}


def summary(warnings):
    """How many, the share that helped, and the chance that one comes back in another split of its table."""
    if not warnings:
        return "0 | | "
    counts = Counter((warning["table"], warning["about"]) for warning in warnings)
    recurs = sum(count * (count - 1) for count in counts.values()) / (len(warnings) * (SPLITS - 1))
    return f"{len(warnings)} | {np.mean([warning['helped'] for warning in warnings]):.1%} | {recurs:.0%}"


def main(folder, *command):
    def row(label, warnings):
        print(f"| {label} | " + " | ".join(summary([w for w in warnings if w["rule"] == rule]) for rule in TARGETS) + " |", flush=True)

    print("| table | feature warnings | helped | recur | basis warnings | helped | recur |\n|---|---|---|---|---|---|---|")
    everything = []
    for name, table, target, family in tables():
        warnings = [warning | {"table": name} for warning in judge(Path(folder) / name, command, table, target, family)]
        row(f"{name} ({len(table)} rows)", warnings)
        everything += warnings
    row("**all**", everything)
    row("those with a gain above 3%", [warning for warning in everything if warning["gain"] > 0.03])
    row("those on a model with no basis", [warning for warning in everything if warning["about"][0] == 1])
    for rule, target in TARGETS.items():
        share = np.mean([warning["helped"] for warning in everything if warning["rule"] == rule])
        print(f"{rule}: {share:.1%} against a target of {target:.0%}: {'met' if share >= target else 'missed'}")


main(*sys.argv[1:])
