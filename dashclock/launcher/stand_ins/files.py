"""`open`, `os`, `shutil` and `pygame.image`: each asks `Saves` which file to use."""

import builtins
import errno
import genericpath
import io
import os
import shutil
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Any, Self

import pygame

from ..tape import Tape
from . import replace
from .saves import Saves, full_path, is_installed

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND


def install(saves: Saves, tape: Tape, forbid: Callable[[str], None]) -> None:
    def redirect(
        module: Any, names: str, reads: tuple[int, ...] = (), writes: tuple[int, ...] = ()
    ) -> None:
        """Wrap functions whose arguments at these positions are paths."""
        for name in names.split():
            if hasattr(module, name):
                replace(module, **{name: _redirected(saves, getattr(module, name), reads, writes)})

    redirect(os, "stat lstat access listxattr getxattr", reads=(0,))
    redirect(os, "mkdir rmdir remove unlink chmod chflags utime truncate setxattr", writes=(0,))
    redirect(os, "rename replace", writes=(0, 1))
    redirect(pygame.image, "load load_extended", reads=(0,))
    redirect(pygame.image, "save save_extended", writes=(1,))
    # On Windows, these do not go through `os.stat`.
    replace(os.path, exists=genericpath.exists, isfile=genericpath.isfile, isdir=genericpath.isdir)
    _install_open(saves)
    _install_listings(saves, tape)
    _install_whole_folders(saves, forbid)


def _redirected(
    saves: Saves, real: Callable[..., Any], reads: tuple[int, ...], writes: tuple[int, ...]
) -> Callable[..., Any]:
    is_image = real.__name__.startswith("load")

    def redirected(*arguments: Any, **options: Any) -> Any:
        by_folder = any(value is not None for name, value in options.items() if "dir_fd" in name)
        if not saves.is_watching or by_folder or len(arguments) <= max(reads + writes):
            return real(*arguments, **options)  # hazards.py watches over the last two cases
        located = list(arguments)
        with saves.unwatched():
            if is_image:
                saves.note_source(arguments[0])
            for index in reads + writes:
                located[index] = saves.locate(arguments[index], writing=index in writes)
            return real(*located, **options)

    return redirected


def _install_open(saves: Saves) -> None:
    real_open: Any = io.open
    real_os_open = os.open

    def os_open(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
        if not saves.is_watching or dir_fd is not None:
            return real_os_open(path, flags, mode, dir_fd=dir_fd)
        with saves.unwatched():
            return open_located(path, flags, mode)

    def open_located(path: Any, flags: int, mode: int = 0o666) -> int:
        writing = bool(flags & WRITE_FLAGS)
        if not writing:
            saves.note_source(path)
        try:
            return real_os_open(saves.locate(path, writing=writing), flags, mode)
        except OSError as error:
            error.filename = path  # and not the copy's
            raise

    def open_file(file: Any, *arguments: Any, opener: Any = None, **options: Any) -> Any:
        if not saves.is_watching or isinstance(file, int):
            return real_open(file, *arguments, opener=opener, **options)

        def games_opener(path: Any, flags: int) -> Any:
            with saves.unwatched(False):
                return opener(path, flags)

        with saves.unwatched():
            chosen = games_opener if opener else open_located
            opened = real_open(file, *arguments, opener=chosen, **options)
        if opened.writable() and not opener:
            saves.track(opened, file)
        return opened

    replace(os, open=os_open)
    replace(io, open=open_file)
    replace(builtins, open=io.open)


def _install_listings(saves: Saves, tape: Tape) -> None:
    """A folder's order differs from one disk to the next, so it is recorded."""
    real_listdir, real_scandir = os.listdir, os.scandir

    def is_games(path: Any) -> bool:
        is_text = isinstance(path, str | os.PathLike) and isinstance(os.fspath(path), str)
        return saves.is_watching and is_text and not is_installed(full_path(path))

    def listdir(path: Any = ".") -> Any:
        if not is_games(path):
            return real_listdir(path)

        def names() -> tuple[str, ...] | None:
            with saves.unwatched():
                return tuple(saves.listing(path)) if Path(saves.locate(path)).is_dir() else None

        def in_order() -> tuple[str, ...] | None:
            return (found := names()) and tuple(sorted(found))

        answer = tape.ask(f"list {saves.name(full_path(path))}", names, in_order)
        if answer is None:
            number = errno.ENOTDIR if Path(path).is_file() else errno.ENOENT
            raise OSError(number, os.strerror(number), os.fspath(path))
        return list(answer)

    def scandir(path: Any = ".") -> Any:
        if not is_games(path):
            return real_scandir(path)
        return _Entries(iter([_Entry(path, name) for name in listdir(path)]))

    replace(os, listdir=listdir, scandir=scandir)


def _install_whole_folders(saves: Saves, forbid: Callable[[str], None]) -> None:
    """What `shutil` does by the system's own means, and what changes many files at once."""
    real_rmtree, real_copy2 = shutil.rmtree, shutil.copy2

    @wraps(real_rmtree)
    def rmtree(path: Any, *arguments: Any, **options: Any) -> None:
        inside = [
            Path(folder, name)
            for folder, folders, files in os.walk(path, topdown=False)
            for name in files + folders
        ]
        with saves.unwatched():
            *located, top = [saves.locate(each, writing=True) for each in [*inside, path]]
            for copy in located if saves.protected else ():
                (copy.rmdir if copy.is_dir() else copy.unlink)()
            real_rmtree(top, *arguments, **options)

    @wraps(real_copy2)
    def copy2(src: Any, dst: Any, **options: Any) -> Any:
        if not saves.is_watching:
            return real_copy2(src, dst, **options)
        written = shutil.copy(src, dst, **options)
        shutil.copystat(src, written, **options)
        return written

    def of_files_only(move: Callable[..., None]) -> Callable[..., None]:
        def checked(src: Any, dst: Any, **options: Any) -> None:
            if saves.is_watching and Path(src).is_dir():
                forbid(f"moves the folder {src}")
            move(src, dst, **options)

        return checked

    replace(shutil, rmtree=rmtree, copy2=copy2)
    replace(os, rename=of_files_only(os.rename), replace=of_files_only(os.replace))


class _Entry:
    """As `os.DirEntry`, which cannot be made for a file that is only a copy."""

    def __init__(self, folder: Any, name: str) -> None:
        self.name = name
        self.path = os.path.join(folder, name)  # noqa: PTH118

    def __fspath__(self) -> str:
        return str(self.path)

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return Path(self).stat(follow_symlinks=follow_symlinks)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return Path(self).is_dir() and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return Path(self).is_file() and (follow_symlinks or not self.is_symlink())

    def is_symlink(self) -> bool:
        return Path(self).is_symlink()

    def is_junction(self) -> bool:
        return bool(getattr(Path(self), "is_junction", bool)())


class _Entries:
    """As what `os.scandir` returns."""

    def __init__(self, entries: Iterator[_Entry]) -> None:
        self._entries = entries

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def close(self) -> None:
        pass
