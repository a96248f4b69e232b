"""What a build leaves in the output folder for the next one. It is published with the pages, so the two agree."""

import json
from pathlib import Path
from typing import Any

from webdir.errors import WebdirError

FORMAT = 1
STATE = ".webdir"
MANIFEST = f"{STATE}/files.json"
LEDGER = f"{STATE}/ledger.json"


def read_state(path: Path) -> dict[str, Any]:
    """Empty before the first build."""
    try:
        state = json.loads(path.read_bytes())
        version = int(state.pop("format"))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise WebdirError(f"{path} is damaged: restore it, or publish to a new folder") from error
    if version > FORMAT:
        raise WebdirError(f"{path} has format {version}, and this webdir reads up to {FORMAT}: upgrade it")
    return dict(state)


def write_state(path: Path, state: dict[str, Any]) -> None:
    path.write_bytes(json.dumps({"format": FORMAT, **state}, ensure_ascii=False, indent=0).encode() + b"\n")
