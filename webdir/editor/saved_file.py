"""The curation file on disk, which the editor may also change by hand at any time."""

import hashlib
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from webdir.editor.refusal import Cause, RefusedError
from webdir.errors import WebdirError
from webdir.helpers.user_files import MAX_FILE_BYTES, read_text


@dataclass(frozen=True, slots=True)
class Version:
    """What the file holds at one time."""

    data: bytes
    text: str

    @property
    def revision(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]

    def followed_by(self, text: str) -> Self:
        """With the line endings that the file has."""
        ending = "\r\n" if b"\r" in self.data else "\n"
        return type(self)(text.replace("\n", ending).encode(), text)


class SavedFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Version:
        return Version(self._data(), read_text(self.path))

    def holds(self, version: Version) -> bool:
        return self._data() == version.data

    def replace(self, old: Version, new: Version) -> None:
        """All at once, and only if the file still is `old`."""
        target = Path(os.path.realpath(self.path))
        draft = target.with_name(f".{target.name}.{os.getpid()}.draft")
        try:
            target.open("r+b").close()  # a rename would replace even a read-only file
            with draft.open("wb") as file:
                file.write(new.data)
                file.flush()
                os.fsync(file.fileno())
            shutil.copymode(target, draft)
            if not self.holds(old):
                raise RefusedError(Cause.FILE_CHANGED)
            draft.replace(target)
        except OSError as error:
            raise WebdirError(f"cannot write {self.path}: {error.strerror}") from error
        finally:
            with suppress(OSError):
                draft.unlink()

    def _data(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                return file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise WebdirError(f"cannot read {self.path}: {error.strerror}") from error
