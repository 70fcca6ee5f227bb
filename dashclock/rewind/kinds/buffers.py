"""State that is a long run of bytes, such as an array or pixels. Only changed blocks are kept."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple
from weakref import WeakValueDictionary
from zlib import crc32

from .base import Kind, Look, Owned, Page, Undo, in_world

_BLOCK = 1_024  # bytes
_STRETCH = 64 * _BLOCK  # Most of a large buffer is as it was, so it is searched in stretches first.

Layout = Any  # whatever else says what the bytes mean, such as an array's shape


class _Saved(NamedTuple):
    layout: Layout
    copy: bytearray


class _Shared(bytearray):
    """A copy that is never written to. Many games load the same images again for each sprite."""


_shared: WeakValueDictionary[tuple[int, bytes], _Shared] = WeakValueDictionary()


def _shared_copy(data: memoryview) -> bytearray:
    sample = len(data), data[:: len(data) // 128 | 1].tobytes()
    copy: bytearray | None = _shared.get(sample)
    if copy is None or copy != data:
        copy = _shared[sample] = _Shared(data)
    return copy


class Buffers(Kind):
    """`read(thing)` returns its layout and a view of its bytes. `write` takes the two back."""

    changes = True
    page_length = 1

    def __init__(
        self,
        read: Callable[[Any], tuple[Layout, Any]],
        write: Callable[[Any, Layout, bytearray], object],
        *,
        in_turn: bool = False,
    ) -> None:
        super().__init__()
        self._read = read
        self._write = write
        self.in_turn = in_turn

    def _bytes(self, thing: Any) -> tuple[Layout, memoryview]:
        """The view is never kept, as it would lock a surface and stop a bytearray from growing."""
        layout, data = self._read(thing)
        view = memoryview(data)
        return layout, view.cast("B") if view.nbytes else memoryview(b"")

    def value(self, thing: Any) -> object:
        layout, data = self._bytes(thing)
        return layout, crc32(data)

    def size(self, thing: Any) -> int:
        return 100 + len(self._bytes(thing)[1])

    def read(self, things: list[Any]) -> _Saved:
        layout, data = self._bytes(things[0])
        return _Saved(layout, _shared_copy(data))

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        old: _Saved = page.saved
        layout, data = self._bytes(page.things[0])
        if old.copy == data and old.layout == layout:
            return ()
        if page.looked != look.number - 1:
            look.changed_unseen = page.things[0]
        elif in_world(page.things, look, owned)[0]:
            starts = array("q", _changed_blocks(old.copy, data))
            blocks = b"".join([old.copy[start : start + _BLOCK] for start in starts])
            look.undo.append(self._entry(page.things[0], old, starts, blocks))
        if len(old.copy) == len(data) and type(old.copy) is not _Shared:
            memoryview(old.copy)[:] = data
            page.saved = _Saved(layout, old.copy)
        else:
            page.saved = _Saved(layout, bytearray(data))
        return page.things

    def whole(self, thing: Any, owned: Any) -> Undo:
        saved = self.read([thing])
        return self._entry(thing, saved, range(0, len(saved.copy), _BLOCK), bytes(saved.copy))

    def _entry(self, thing: Any, old: _Saved, starts: Sequence[int], blocks: bytes) -> Undo:
        where = old.layout, len(old.copy), starts
        return Undo(self, (thing,), where, blocks, 200 + 8 * len(starts) + len(blocks))

    def undo(self, undo: Undo) -> None:
        (thing,) = undo.things
        layout, length, starts = undo.where
        data = bytearray(self._bytes(thing)[1][:length]).ljust(length, b"\0")
        for number, start in enumerate(starts):
            block = undo.olds[number * _BLOCK : (number + 1) * _BLOCK]
            data[start : start + len(block)] = block
        self._write(thing, layout, data)


def _changed_blocks(old: bytearray, new: memoryview) -> Iterator[int]:
    """Where each block of the old bytes starts, if the new bytes lack it."""

    def differs(start: int, length: int) -> bool:
        stop = min(start + length, len(old))
        return stop > len(new) or not old.startswith(new[start:stop], start)

    for stretch in range(0, len(old), _STRETCH):
        if differs(stretch, _STRETCH):
            starts = range(stretch, min(stretch + _STRETCH, len(old)), _BLOCK)
            yield from (start for start in starts if differs(start, _BLOCK))
