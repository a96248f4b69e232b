"""Why the screen does not do what was asked."""

from enum import StrEnum, auto


class Cause(StrEnum):
    """Each is worded in the screen's strings, as `refused_CAUSE`."""

    FILE_CHANGED = auto()
    NEWER_CRAWL = auto()
    NOTHING_TO_UNDO = auto()
    NOT_THERE = auto()
    EMPTY_NAME = auto()
    NOT_AN_ADDRESS = auto()
    NOT_A_VALUE = auto()
    NOT_LISTABLE = auto()
    INSIDE_ITSELF = auto()
    INLINE_RULE = auto()


class RefusedError(Exception):
    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause
