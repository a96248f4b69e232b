"""The trained scorer: small decision trees whose leaves add up to log-odds. `make weights` trains them."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.special import expit

from webdir.directory.purpose.features import Features
from webdir.directory.purpose.vectors import Floats


class Scorer:
    def __init__(self, weights: dict[str, Any]) -> None:
        """Each tree is complete, and lists its splits level by level: node n leads to the nodes 2n+1 and 2n+2."""
        self._bias, self._names = weights["bias"], weights["features"]
        self._features = np.array([tree["features"] for tree in weights["trees"]])
        self._thresholds = np.array([tree["thresholds"] for tree in weights["trees"]], np.float32)
        self._leaves = np.array([tree["leaves"] for tree in weights["trees"]])

    def chances(self, features: Features) -> Floats:
        """For each pair, the probability that an editor would file the section under the topic."""
        # Rounded, so that the last bit of a sum, which differs between machines, decides no split.
        values = np.stack([getattr(features, name) for name in self._names], axis=1, dtype=np.float32).round(4)
        trees, splits = self._features.shape
        first_value, first_split = np.arange(len(values))[:, None] * len(self._names), np.arange(trees) * splits
        nodes = np.zeros((len(values), trees), int)
        for _ in range(splits.bit_length()):
            # `take` with flat indices is several times as fast as indexing by row and column.
            asked = first_split + nodes
            nodes += nodes + 1 + (values.take(first_value + self._features.take(asked)) > self._thresholds.take(asked))
        leaves = self._leaves.take(np.arange(trees) * (splits + 1) + nodes - splits)
        chances: Floats = expit(self._bias + leaves.sum(axis=1)).astype(np.float32)
        return chances


@cache
def shipped_scorer() -> Scorer:
    return Scorer(json.loads(files(__package__).joinpath("weights.json").read_bytes()))
