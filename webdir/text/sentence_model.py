"""A sentence-transformers model of the BERT family, run with NumPy.

PyTorch would be a download of gigabytes, and takes longer to import than this takes to read a group's labels.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from webdir.errors import WebdirError

try:
    from safetensors import SafetensorError, safe_open
    from tokenizers import Tokenizer, Truncation
except ImportError as error:
    raise WebdirError("--embeddings needs further packages: install webdir[embeddings]") from error

FILES = ("config.json", "tokenizer.json", "model.safetensors")
MAX_TOKENS = 12
"""A label says what it is about in its first few words."""
BATCH_TOKENS = 512
"""Few enough that the states stay in the processor's cache."""

Floats = NDArray[np.float32]


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        config, tokenizer, weights = (folder / name for name in FILES)
        try:
            self._config = json.loads(config.read_bytes())
            if self._config["model_type"] != "bert":
                raise WebdirError(f"{folder} is a model of the type {self._config['model_type']!r}, and not 'bert'")
            self._file = cast(Any, safe_open(str(weights), framework="numpy"))
            names = [name for name in self._file.keys() if "word_embeddings" not in name]  # noqa: SIM118
            self._weights: dict[str, Floats] = {name: self._file.get_tensor(name) for name in names}
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise WebdirError(f"cannot read the sentence model in {folder}: {error}") from error

    def encode(self, texts: Sequence[str]) -> Floats:
        """For each text, the mean of its tokens' last states, with length 1."""
        truncation = Truncation(max_length=MAX_TOKENS)
        tokens = [self._tokenizer.encode(text, padding=None, truncation=truncation).ids for text in texts]
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)  # so that no batch needs padding
        vectors = np.zeros((len(texts), self._config["hidden_size"]), np.float32)
        for length, rows in by_length.items():
            for batch in np.array_split(rows, -(-len(rows) * length // BATCH_TOKENS)):
                vectors[batch] = self._states([tokens[row] for row in batch]).mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _states(self, tokens: list[list[int]]) -> Floats:
        # The table of tokens is most of the model, so only the rows in use are read.
        table = self._file.get_slice("embeddings.word_embeddings.weight")
        states = np.array([[table[id_ : id_ + 1][0] for id_ in ids] for ids in tokens], np.float32)
        states += self._weights["embeddings.position_embeddings.weight"][: len(tokens[0])]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalised(states, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._linear(self._attention(states, layer), f"{layer}.attention.output.dense")
            states = self._normalised(states + attended, f"{layer}.attention.output")
            inner = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._normalised(states + self._linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        return states

    def _attention(self, states: Floats, layer: str) -> Floats:
        by_head = (*states.shape[:2], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(states, f"{layer}.attention.self.{name}").reshape(by_head).swapaxes(1, 2)
            for name in ("query", "key", "value")
        )
        attention = softmax(query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5, axis=-1)
        attended: Floats = (attention @ value).swapaxes(1, 2).reshape(states.shape)
        return attended

    def _linear(self, states: Floats, name: str) -> Floats:
        flat = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T
        flat += self._weights[f"{name}.bias"]
        return flat.reshape(*states.shape[:-1], -1)

    def _normalised(self, states: Floats, name: str) -> Floats:
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        standard: Floats = (states - states.mean(axis=-1, keepdims=True)) / spread
        return standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(states: Floats) -> Floats:
    """The usual approximation by tanh, in place. It is within 0.001 of the one by erf, and five times as fast."""
    gate = states * states
    gate *= 0.0356774
    gate += 0.7978846
    gate *= states
    np.tanh(gate, out=gate)
    gate += 1
    gate *= 0.5
    states *= gate
    return states
