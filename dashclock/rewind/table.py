"""The tracked objects of one kind, in pages.

A page in which nothing changed costs one comparison, and any other costs several times that. So an
object that changes moves to a page with others that do, and the scenery's pages stay quiet.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from time import perf_counter
from typing import Any

from .kinds.base import Kind, Look, Owned, Page

_PAGE_BYTES = 128_000  # so that a long list does not share its page with many others
_WATCHED_BYTES = 6_000_000  # of pixels that are always compared, though they have never changed
_TURN_BYTES = 1_000_000  # of the other pixels, for each step
_BYTES_PER_VISIT = 50_000  # what looking at one more surface costs, in bytes of pixels
_NEW_FOR_LOOKS = 8


class Table:
    """Holds the pages, and which of their variables belong to the world."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.owned: Owned = {}
        self.pages: dict[Page, None] = {}
        self.page_of: dict[int, Page] = {}  # by the object's id
        self._filling: dict[bool, Page] = {}  # the quiet page and the busy page that have room
        self._stale: dict[Page, None] = {}  # objects have joined or left since it was read

    @property
    def size(self) -> int:
        return sum(page.size for page in self.pages)

    def add(self, things: Sequence[Any], sizes: Iterable[int], *, busy: bool = False) -> None:
        page = self._filling.get(busy)
        length = self.kind.page_length
        for thing, size in zip(things, sizes, strict=False):
            if not page or len(page.things) == length or page.size + size > _PAGE_BYTES:
                page = self._filling[busy] = self._open(thing, busy=busy)
            page.things.append(thing)
            page.size += size
            self.page_of[id(thing)] = page
        self._stale |= dict.fromkeys(map(self.page_of.__getitem__, map(id, things)))

    def _open(self, first: Any, *, busy: bool) -> Page:
        page = Page(busy=busy)
        self.pages[page] = None
        return page

    def remove(self, ids: Iterable[int]) -> None:
        """Take these objects out, and move the last few of a page in with others."""
        thin = []
        for page in dict.fromkeys(map(self.page_of.pop, ids)):
            share = page.size // len(page.things)
            stays = map(self.page_of.__contains__, map(id, page.things))
            page.things = list(compress(page.things, stays))
            page.size = share * len(page.things)
            self._stale[page] = None
            if len(page.things) < self.kind.page_length / 4 and page.size < _PAGE_BYTES / 4:
                self._close(page)
                thin.append((page, share))
        for page, share in thin:
            self.add(page.things, repeat(share), busy=page.busy)

    def _close(self, page: Page) -> None:
        del self.pages[page]
        self._stale.pop(page, None)
        self._filling = {busy: each for busy, each in self._filling.items() if each is not page}

    def look(self, look: Look) -> None:
        """Compare each page that is due with its state at the last look."""
        movers: list[Any] = []
        for page in self._due(look):
            changed = self.compare(page, look)
            if changed and not page.busy:
                distinct = {id(thing): thing for thing in changed}.values()
                if len(distinct) * 2 > len(page.things):
                    self._make_busy(page)
                else:
                    movers += distinct
        if movers:
            self.remove(map(id, movers))
            self.add(movers, map(self.kind.size, movers), busy=True)

    def _make_busy(self, page: Page) -> None:
        page.busy = True
        if self._filling.get(False) is page:
            del self._filling[False]

    def compare(self, page: Page, look: Look) -> Any:
        start = perf_counter()
        changed = self.kind.compare(page, look, self.owned)
        page.looked = look.number
        page.seconds += (perf_counter() - start - page.seconds) / 8
        return changed

    def _due(self, look: Look) -> Iterable[Page]:
        return self.pages

    def due_pages(self) -> Iterable[Page]:
        """The pages that the last look compared."""
        return self.pages if self.kind.changes else ()

    def end_look(self, look: Look, *, first: bool) -> None:
        """Read the pages whose objects have come or gone, while they are as they were just seen."""
        for page in self._stale if self.kind.changes else ():
            page.saved = self.kind.read(page.things)
            page.looked = look.number
        self._stale.clear()


class TableInTurn(Table):
    """For pixels, of which there may be too many to compare in every step.

    A surface is always compared if it is new or has ever changed, and so are the first few
    megabytes of the others. The rest take turns. A change in one of those can be placed in its step
    only if that surface was also compared at the look before.
    """

    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        self._watched: dict[Page, int] = {}  # always compared, with their share of `_room`
        self._room = _WATCHED_BYTES
        self._new: dict[Page, int] = {}  # with the last look in which each counts as new
        self._queue: deque[Page] = deque()  # the next to have its turn is first
        self._turn: list[Page] = []
        self._credit = 0  # the bytes that may still be compared; below 0 after a huge surface

    def _open(self, first: Any, *, busy: bool) -> Page:
        page = super()._open(first, busy=busy or id(first) in self.owned)
        if page.busy:
            self._watched[page] = 0
        else:
            self._queue.append(page)
        return page

    def _make_busy(self, page: Page) -> None:
        super()._make_busy(page)
        self._room += self._watched.get(page, 0)
        self._watched[page] = 0

    def _close(self, page: Page) -> None:
        super()._close(page)
        self._room += self._watched.pop(page, 0)
        self._new.pop(page, None)
        page.saved = None  # It may stay in the queue for a while.

    def end_look(self, look: Look, *, first: bool) -> None:
        if first:
            for page in self._queue:
                self._watch_if_there_is_room(page)
        else:
            room = _WATCHED_BYTES  # Of a great load, only those nearest to the step are watched.
            for page in self._stale:
                if room > 0:
                    self._new[page] = look.number + _NEW_FOR_LOOKS
                room -= page.size
        super().end_look(look, first=first)

    def _watch_if_there_is_room(self, page: Page) -> None:
        cost = page.size + _BYTES_PER_VISIT
        if page.things and page not in self._watched and cost <= self._room:
            self._watched[page] = cost
            self._room -= cost

    def _due(self, look: Look) -> Iterable[Page]:
        self._new = {page: last for page, last in self._new.items() if last >= look.number}
        if look.everything:
            return self.pages
        if not look.by_step:  # The look after a step keeps the turn of the look before it.
            self._next_turn()
        return self.due_pages()

    def due_pages(self) -> Iterable[Page]:
        return self._watched | self._new | {page: 0 for page in self._turn if page.things}

    def _next_turn(self) -> None:
        self._credit = min(self._credit + _TURN_BYTES, _TURN_BYTES)
        self._turn = []
        while self._queue and self._credit > 0:
            page = self._queue.popleft()
            self._watch_if_there_is_room(page)
            if page.things and page not in self._watched:
                self._turn.append(page)
                self._credit -= page.size + _BYTES_PER_VISIT
        self._queue += self._turn
