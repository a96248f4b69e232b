"""Records as compressed bytes: for the cache, and for long lists that are seldom read."""

import io
import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from enum import EnumType
from functools import lru_cache
from itertools import starmap
from operator import attrgetter
from typing import Any, Generic, TypeVar, overload

T = TypeVar("T")

MIN_PACKED_LENGTH = 20
MAX_UNPACKED_LISTS = 8


def to_bytes(value: object) -> bytes:
    return zlib.compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), level=1)


def from_bytes(data: bytes) -> Any:
    return _RecordUnpickler(io.BytesIO(zlib.decompress(data))).load()


class _RecordUnpickler(pickle.Unpickler):
    """Makes only webdir's own records. A cache may come from another machine, and must not be able to run code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("builtins", "getattr"):  # how early releases of Python 3.11 name an enum's member
            return lambda enum, member: EnumType.__getitem__(enum, member)
        if (module, name) in (("array", "array"), ("array", "_array_reconstructor")):
            return super().find_class(module, name)
        if module.startswith("webdir.") and name.isidentifier():
            found = super().find_class(module, name)
            is_record = is_dataclass(found) or isinstance(found, EnumType) or hasattr(found, "_fields")
            if isinstance(found, type) and (is_record or issubclass(found, PackedList)):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not a record")


class PackedList(Sequence[T], Generic[T]):
    """A list that takes about a tenth of the memory, since its items are made anew when it is read.

    It cannot be changed. The few lists that were read last are kept unpacked, so read one site's lists at a time.
    """

    def __init__(self, length: int, rows: list[tuple[Any, ...]], make: Callable[..., T]) -> None:
        """`make` is the class of the items, and each row has the arguments for one."""
        self._length, self._data, self._make = length, to_bytes(rows), make

    def _items(self, rows: list[tuple[Any, ...]]) -> list[T]:
        return list(starmap(self._make, rows))

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return iter(_unpacked(self))

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        items: list[T] = _unpacked(self)
        return items[index]


@lru_cache(MAX_UNPACKED_LISTS)
def _unpacked(packed: PackedList[Any]) -> list[Any]:
    return packed._items(from_bytes(packed._data))


def packed(records: Iterable[T]) -> Sequence[T]:
    """Instances of one dataclass, whose fields hold no other records. A short list stays a list."""
    items: list[Any] = list(records)
    if len(items) < MIN_PACKED_LENGTH:
        return items
    row_of = attrgetter(*(field.name for field in fields(items[0])))
    return PackedList(len(items), list(map(row_of, items)), type(items[0]))
