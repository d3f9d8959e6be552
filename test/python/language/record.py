"""Records what real Python, pandas and NumPy give for the last expression of each paragraph of cases.txt."""

import ast
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd


def cell(value):
    if pd.isna(value):
        return None
    return value if isinstance(value, str) else float(f"{float(value):.12g}")


def plain(value):
    if isinstance(value, list):
        return [plain(item) for item in value]
    if not isinstance(value, (pd.DataFrame, pd.Series, np.ndarray)):
        return cell(value)
    table = pd.DataFrame(value)
    result = {"type": type(value).__name__, "ndim": value.ndim}
    if isinstance(value, pd.DataFrame):
        result["labels"] = [cell(label) for label in value.columns]
    if not isinstance(value, np.ndarray):
        result["index"] = [cell(label) for label in value.index]
    result["columns"] = [[cell(item) for item in column] for _, column in table.items()]
    return result


def last_value(source):
    *statements, last = ast.parse(source).body
    names = {"__name__": "__main__"}
    exec(compile(ast.Module(statements, []), "case", "exec"), names)
    return eval(ast.unparse(last), names)


tests = Path(__file__).resolve().parent.parent
for folder, show in [("language", repr), ("pandas", plain)]:
    os.chdir(tests / folder)
    prelude = Path("prelude.txt").read_text() if folder == "pandas" else ""
    cases = Path("cases.txt").read_text().strip().split("\n\n")
    lines = [json.dumps([case, show(last_value(prelude + case))]) for case in cases]
    Path("recorded.jsonl").write_text("\n".join(lines) + "\n")
