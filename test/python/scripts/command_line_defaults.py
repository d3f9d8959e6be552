import argparse
import logging
from pathlib import Path

import pandas as pd
from sklearn.linear_model import *
from sklearn.preprocessing import *

log = logging.getLogger(__name__)
ROOT = Path(__file__).resolve().parents[2]


def parse_args():
    parser = argparse.ArgumentParser(description="Train")
    parser.add_argument("--data", default=str(ROOT / "fixtures" / "reference" / "data" / "diabetes.csv"))
    parser.add_argument("-d", "--max-degree", type=int, default=2)
    parser.add_argument("--alpha", type=float, default="0.5")
    parser.add_argument("--raw", action="store_true")
    return parser.parse_args()


def main() -> None:
    args = parse_args()
    try:
        df: pd.DataFrame = pd.read_csv(args.data)
    except FileNotFoundError as error:
        log.error("No data: %s", error)
        raise SystemExit(1)
    log.info("Read %d rows", len(df))
    X = df["bmi bp s5".split()]
    if not args.raw:
        X = StandardScaler().fit_transform(X)
    Ridge(alpha=args.alpha).fit(PolynomialFeatures(args.max_degree).fit_transform(X), df["progression"])


if __name__ == "__main__":
    main()
