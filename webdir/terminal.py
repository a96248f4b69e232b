"""What the commands print."""

from typing import TextIO


def show(text: str, stream: TextIO) -> None:
    """With `?` for what the stream cannot encode, such as a Japanese folder name in a Western Windows's log file."""
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
