"""Rebuild the weights of the head from the sentences in scripts/training.

Run it after any change to those sentences or to the features:

    .venv/bin/python scripts/train_head.py
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from sayonce.curate.language.features import Vector, features
from sayonce.curate.language.head import WEIGHTS, Embed
from sayonce.curate.language.prose import Sentence, sentences
from sayonce.curate.language.wording import without_lead
from sayonce.store.embedder import Embedder
from sayonce_config.settings import Model

EXAMPLES = Path(__file__).with_name("training")
PENALTY = 0.3
STEPS = 12


def examples(name: str) -> list[Sentence]:
    lines = (EXAMPLES / name).read_text(encoding="utf-8").splitlines()
    typed = [one for line in lines if not line.startswith("#") for one in sentences(line)]
    return [without_lead(one) for one in typed]


def fit(rows: Vector, labels: Vector) -> Vector:
    """Logistic regression with a squared penalty, by Newton's method. The bias comes last.

    There are fewer examples than features, so it solves for one coefficient an example.
    """
    inputs = np.column_stack([rows, np.ones(len(rows))])
    kernel = inputs @ inputs.T
    mix = np.zeros(len(rows))
    for _ in range(STEPS):
        chance = 1 / (1 + np.exp(-kernel @ mix))
        curvature = (chance * (1 - chance))[:, None] * kernel + PENALTY * np.eye(len(rows))
        mix -= np.linalg.solve(curvature, chance - labels + PENALTY * mix)
    weights: Vector = (inputs.T @ mix).astype(np.float32)
    return weights


def train(embed: Embed | None) -> Vector:
    lasting, passing = examples("lasting.txt"), examples("passing.txt")
    labels = np.array([1] * len(lasting) + [0] * len(passing), dtype=np.float32)
    rows = np.array([features(one.bare) for one in lasting + passing])
    if embed:
        rows = np.column_stack([rows, embed([one.text for one in lasting + passing])])
    return fit(rows, labels)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the weights of the head.")
    parser.add_argument("--models", type=Path, default=Path(sys.prefix) / "models", help="cache")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    embedder = Embedder(Model(), arguments.models)
    if not embedder.load(download=True):
        sys.exit(embedder.fault)
    plain, full = train(None), train(embedder.embed)
    np.savez_compressed(arguments.output, plain=plain.astype("f2"), full=full.astype("f2"))
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
