"""What a build leaves in the output folder for the next one. It is published with the pages, so the two agree."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from webdir.errors import WebdirError

FORMAT = 1
STATE = ".webdir"
MANIFEST = f"{STATE}/files.json"
LEDGER = f"{STATE}/ledger.json"

_State = TypeVar("_State")


def read_state(path: Path, decode: Callable[[dict[str, Any]], _State]) -> _State:
    """Before the first build, the state to decode is empty."""
    try:
        state = json.loads(path.read_bytes())
        if (version := state["format"]) > FORMAT:
            raise WebdirError(f"{path} has format {version}, and this webdir reads up to {FORMAT}: upgrade it")
        return decode(state)
    except FileNotFoundError:
        return decode({})
    except OSError as error:
        raise WebdirError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise WebdirError(f"{path} is damaged: restore it, or publish to a new folder") from error


def write_state(path: Path, state: dict[str, Any]) -> None:
    path.write_bytes(json.dumps({"format": FORMAT, **state}, ensure_ascii=False, indent=0).encode() + b"\n")
