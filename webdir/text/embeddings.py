"""`--embeddings`: finding the sentence model, and keeping what it has worked out for the next build."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from webdir.errors import WebdirError
from webdir.text.sentence_model import FILES, MAX_TOKENS, Floats, SentenceModel


class Embeddings:
    def __init__(self, model: str, cache: Path) -> None:
        """`model` is a folder, or a name on the Hugging Face hub. `cache` is a folder that may be deleted."""
        self._folder = _model_folder(model)
        weights = (self._folder / FILES[-1]).stat()
        identity = f"{self._folder.resolve()} {weights.st_size} {weights.st_mtime_ns} {MAX_TOKENS}"
        self._cache = cache / f"embeddings-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.sqlite"

    @cached_property
    def _model(self) -> SentenceModel:
        return SentenceModel(self._folder)

    def __call__(self, texts: Sequence[str]) -> Floats:
        """A row of length 1 for each text. All have the cache's half precision, so that it changes no result."""
        vectors = self._cached(texts)
        missing = sorted(set(texts) - vectors.keys())
        if missing:
            encoded = self._model.encode(missing).astype(np.float16)
            fresh = {text: vector.tobytes() for text, vector in zip(missing, encoded, strict=True)}
            self._keep(fresh)
            vectors |= fresh
        rows = np.frombuffer(b"".join(vectors[text] for text in texts), np.float16)
        return rows.reshape(len(texts), -1 if texts else 0).astype(np.float32)

    def _cached(self, texts: Sequence[str]) -> dict[str, bytes]:
        vectors: dict[str, bytes] = {}
        # A cache that is absent, damaged or read-only only costs time.
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._cache)) as database:
            for text in texts:
                vectors.update(database.execute("SELECT text, vector FROM vectors WHERE text = ?", (text,)))
        return vectors

    def _keep(self, vectors: dict[str, bytes]) -> None:
        with suppress(sqlite3.Error, OSError):
            self._cache.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._cache)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
                database.executemany("REPLACE INTO vectors VALUES (?, ?)", vectors.items())


def _model_folder(model: str) -> Path:
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _downloaded(model)
    for name in FILES:
        if not (folder / name).is_file():
            raise WebdirError(f"the sentence model {model} has no {name}")
    return folder


def _downloaded(model: str) -> Path:
    """The hub is asked only for what an earlier build has not fetched."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        for name in FILES:
            known = try_to_load_from_cache(model, name)
            path = known if isinstance(known, str) else hf_hub_download(model, name)
    except Exception as error:  # the client has no one class for its faults
        cause = str(error).strip().partition("\n")[0]
        raise WebdirError(
            f"WEBDIR_EMBEDDING_MODEL {model} is neither a folder nor to be had from the hub: {cause}"
        ) from error
    return Path(path).parent
