"""What an archive has for one URL."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Capture:
    status: int
    headers: list[tuple[str, str]] = field(default_factory=list)
    body: bytes = b""
    is_cut_short: bool = False
