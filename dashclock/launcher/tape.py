"""Notes the answers that the game gets from the outside world, or gives it the recorded ones.

An answer is filed under its frame, its question, and how often the frame had asked that question.
So edited code, which may ask more or less often, stays in step with the recording.

A replay is noted just as live play is. That is how play goes on from any point of one.
"""

import json
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import get_ident
from typing import IO, Any, TypeVar

from .recording import Answers, Recording

T = TypeVar("T")
_UNKNOWN: Any = object()
_as_json = json.JSONEncoder(separators=(",", ":")).encode


class Tape:
    def __init__(self, file: Path, recording: Recording | None) -> None:
        self.checksums = array("I")  # of the frames so far
        self.replaying = recording is not None
        self.live = False  # the real world answers. In a test, this and `replaying` are both false.
        self.loop_thread: int | None = get_ident()  # the one that runs the game's loop
        self._listening_to: int | None = self.loop_thread
        self._file = file.open("w+b")  # the frames so far, a line each
        self._given: dict[str, list[tuple[int, Any]]] = {}  # the answers noted in this frame
        self._asked: dict[str, int] = {}  # how often this frame has asked each question
        self._last_given: dict[str, Any] = {}
        self._recorded_frames = recording.frames() if recording else iter(())
        self._recorded: Answers = next(self._recorded_frames, {})  # this frame's, not yet given
        self._last_recorded: dict[str, Any] = {}

    @property
    def frame(self) -> int:
        """The number of frames that have ended."""
        return len(self.checksums)

    def is_listening(self) -> bool:
        """False in the game's other threads, and while the launcher itself is at work."""
        return get_ident() == self._listening_to

    @contextmanager
    def not_listening(self) -> Iterator[None]:
        self._listening_to = None
        try:
            yield
        finally:  # Whichever thread ends the frames runs the game's loop.
            self._listening_to = self.loop_thread = get_ident()

    def stop_listening(self) -> None:
        self._listening_to = self.loop_thread = None

    def news(self, question: str, find: Callable[[], Any]) -> Any:
        """For what happens once, such as an event. None is no news, and takes no room."""
        count = self._count(question)
        if not self.replaying:
            answer = find()
        elif question in self._recorded:
            answer = self._recorded[question].pop(count, None)
        else:
            return None
        if answer is not None:
            self._given.setdefault(question, []).append((count, answer))
        return answer

    def ask(
        self, question: str, real: Callable[[], T], made_up: Callable[[], T] | None = None
    ) -> T:
        """For what lasts, such as a stick's position. Only a change takes room.

        `made_up` answers in a test, and when the recording was never asked. It defaults to `real`.
        """
        if not self.is_listening():
            return real()
        count = self._count(question)
        answer: T = _UNKNOWN
        if self.replaying:
            if count in self._recorded.get(question, ()):
                self._last_recorded[question] = frozen(self._recorded[question].pop(count))
            answer = self._last_recorded.get(question, _UNKNOWN)
        if answer is _UNKNOWN:
            answer = real() if self.live or made_up is None else made_up()
        if answer != self._last_given.get(question, _UNKNOWN):
            self._last_given[question] = answer
            self._given.setdefault(question, []).append((count, answer))
        return answer

    def end_frame(self, checksum: int) -> None:
        self.checksums.append(checksum)
        self._file.write(self._line())
        self._given.clear()
        self._asked.clear()
        if self.replaying:
            unasked, self._recorded = self._recorded, next(self._recorded_frames, {})
            self._carry_over(unasked)

    @contextmanager
    def lines(self) -> Iterator[IO[bytes]]:
        """The frames so far, and the one in progress, to be read from the start."""
        end = self._file.tell()
        self._file.write(self._line())
        self._file.seek(0)
        try:
            yield self._file
        finally:
            self._file.seek(end)
            self._file.truncate()

    def _carry_over(self, unasked: Answers) -> None:
        """Edited code may not have asked for all of a frame's answers. It must not miss them."""
        if late := [event for events in unasked.pop("events", {}).values() for event in events]:
            polls = self._recorded.setdefault("events", {})
            polls[0] = late + polls.get(0, [])
        for question, answers in unasked.items():
            for answer in answers.values():
                self._last_recorded[question] = frozen(answer)

    def _count(self, question: str) -> int:
        count = self._asked.get(question, 0)
        self._asked[question] = count + 1
        return count

    def _line(self) -> bytes:
        return _as_json(self._given).encode() + b"\n"


def frozen(value: Any) -> Any:
    """JSON turns tuples into lists. This turns them back."""
    return tuple(map(frozen, value)) if isinstance(value, list) else value
