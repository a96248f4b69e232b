"""The output folder, which holds the old directory or the new one whenever the process dies.

A build writes a draft beside it. The draft, with hard links to the user's files, is exchanged with the folder.
The folder is then brought up to date out of sight and exchanged back, so that it stays the same folder for a shell
that stands in it and keeps its owner and permissions. Where no exchange is possible, the draft is marked ready and
installed file by file, and the next start finishes an installation that was cut short.
"""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from webdir.errors import WebdirError
from webdir.helpers.atomic_swap import exchange
from webdir.helpers.destinations import require_writable
from webdir.publish.folder_state import MANIFEST, STATE, read_state, write_state

LOCK_WAIT_SECONDS = 600


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self._given = path
        with self._explained():
            self.path = Path(os.path.realpath(path))
            is_fixed = os.path.ismount(self.path) or (self.path.exists() and not os.access(self.path.parent, os.W_OK))
        self._work = self.path / STATE / "work" if is_fixed else self.path.with_name(f".{self.path.name}{STATE}")
        self._draft, self._ready = self._work / "draft", self._work / "ready"

    def refuse_to_hold(self, path: Path, what: str) -> None:
        """For files that show what the editor has left out."""
        if Path(os.path.realpath(path)).is_relative_to(self.path):
            raise WebdirError(f"{what} {path} lies in the output folder {self._given} and would be published")

    def check(self) -> None:
        """Refuse a folder that is someone else's or cannot be written."""
        with self._explained():
            if self.path.exists() and any(self.path.iterdir()) and not (self.path / STATE).is_dir():
                raise WebdirError(f"{self._given} holds files that webdir did not write: name a new or empty folder")
            require_writable(self.path)

    def recover(self) -> None:
        if self._ready.exists():
            with self.locked():
                pass

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for any other job on this folder, and clear up after one that died."""
        with self._explained():
            self._work.mkdir(parents=True, exist_ok=True)
            with FileLock(self._work / "lock", timeout=LOCK_WAIT_SECONDS):
                _remove(self._draft)
                if self._ready.exists():
                    self._install_ready()
                yield

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """Yields an empty folder, and publishes what is written there. The caller holds the lock."""
        try:
            (self._draft / STATE).mkdir(parents=True)
            yield self._draft
            ours = {name for name, is_folder in _contents(self._draft) if not is_folder} | {MANIFEST}
            write_state(self._draft / MANIFEST, {"files": sorted(ours)})
            self._publish(ours)
        finally:
            with suppress(OSError):
                _remove(self._draft)

    def _publish(self, ours: set[str]) -> None:
        if not self.path.exists():
            self._draft.rename(self.path)
            return
        old = _manifest(self.path)
        self._refuse_to_overwrite(ours, old)
        if self._exchanged(old):
            # The new directory is published. If the rest fails, the draft simply stays in the folder's place.
            with suppress(OSError):
                _install(self.path, self._draft)
                exchange(self._draft, self.path)
        else:
            self._draft.rename(self._ready)
            self._install_ready()

    def _refuse_to_overwrite(self, ours: set[str], old: set[str]) -> None:
        folders = _folders_of(ours)
        in_the_way = [name for name in ours - old if os.path.lexists(self.path / name)]
        for name in folders:
            path = self.path / name
            if path.is_symlink() or (path.exists() and not path.is_dir()):
                in_the_way.append(name)
        if in_the_way:
            raise WebdirError(f"{self._given / min(in_the_way)} is not webdir's and would be overwritten: move it")

    def _exchanged(self, old: set[str]) -> bool:
        if self._work.is_relative_to(self.path):
            return False
        try:
            _link_users_files(self.path, self._draft, old)
            exchange(self._draft, self.path)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            return False
        return True

    def _install_ready(self) -> None:
        _install(self._ready, self.path)
        self._ready.rename(self._draft)  # so that a half-removed folder never counts as ready
        _remove(self._draft)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise WebdirError(f"another job has been publishing to {self._given} for too long") from error
        except OSError as error:
            raise WebdirError(f"cannot publish to {self._given}: {error.strerror or error}") from error


def _manifest(folder: Path) -> set[str]:
    """The files that the last build wrote. Every other file is the user's."""
    names = read_state(folder / MANIFEST, lambda state: set(map(str, state.get("files", ()))))
    # Resolving a path is slow, and thousands of files share a few folders.
    parents = {name: Path(name).parent for name in names}
    inside = {parent for parent in set(parents.values()) if (folder / parent).resolve().is_relative_to(folder)}
    return {name for name in names if parents[name] in inside} | {MANIFEST}


def _contents(folder: Path, prefix: str = "") -> Iterator[tuple[str, bool]]:
    """Everything beneath the folder, parents first, and whether it is a folder. Symbolic links are not followed."""
    for entry in list(os.scandir(folder / prefix)):
        is_folder = entry.is_dir(follow_symlinks=False)
        yield prefix + entry.name, is_folder
        if is_folder:
            yield from _contents(folder, f"{prefix}{entry.name}/")


def _folders_of(files: set[str]) -> set[str]:
    nearest = {name.rpartition("/")[0] for name in files}
    return {str(folder) for name in nearest for folder in (PurePosixPath(name), *PurePosixPath(name).parents)} - {"."}


def _link_users_files(folder: Path, draft: Path, old: set[str]) -> None:
    our_folders = _folders_of(old)
    shutil.copymode(folder, draft)
    for name, is_folder in _contents(folder):
        if is_folder and name not in our_folders:
            (draft / name).mkdir(parents=True, exist_ok=True)
            (draft / name).chmod(stat.S_IMODE((folder / name).stat().st_mode) | stat.S_IRWXU)
        elif not is_folder and name not in old:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            os.link(folder / name, draft / name, follow_symlinks=False)


def _install(source: Path, folder: Path) -> None:
    """Make webdir's files in `folder` those of `source`. It can be repeated after it was cut short."""
    new, old = _manifest(source), _manifest(folder)
    for name in (STATE, *_folders_of(new)):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name in sorted(new - {MANIFEST}):
        _place(source / name, folder / name, via=folder / STATE / "next")
    for name in old - new:
        (folder / name).unlink(missing_ok=True)
    for name in sorted(_folders_of(old) - _folders_of(new), reverse=True):
        with suppress(OSError):  # it holds a file of the user's
            (folder / name).rmdir()
    _place(source / MANIFEST, folder / MANIFEST, via=folder / STATE / "next")


def _place(source: Path, target: Path, via: Path) -> None:
    via.unlink(missing_ok=True)
    try:
        os.link(source, via)
    except OSError:
        shutil.copyfile(source, via)
    via.replace(target)
    via.unlink(missing_ok=True)  # renaming does nothing where both names are already one file


def _remove(folder: Path) -> None:
    if folder.exists():
        for name, is_folder in _contents(folder):
            if is_folder and not os.access(folder / name, os.W_OK):
                (folder / name).chmod(stat.S_IRWXU)
        shutil.rmtree(folder)
