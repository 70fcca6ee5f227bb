"""The first level's checklist: it asks a new player to try each kind of time, and answers each."""

from game.actions import Action

_ANSWERS = {
    Action.REWIND: "Rewind: while you hold it WORLD runs backwards, even through a death",
    Action.HITSTOP: "Hitstop: WORLD stood still for 80 ms, while the ring spread on REAL time",
    Action.SLOW_MOTION: "Slow motion: WORLD gains only 0.3 s for each second of REAL",
    Action.PAUSE: "Pause: WORLD stops, while REAL and the frost go on",
}


class Lessons:
    def __init__(self) -> None:
        self.tried: frozenset[Action] = frozenset()

    @property
    def done(self) -> bool:
        return len(self.tried) == len(_ANSWERS)

    def press(self, action: Action) -> str:
        """What to tell the player, if this is the first use of one of the keys."""
        if action not in _ANSWERS or action in self.tried:
            return ""
        self.tried |= {action}
        return _ANSWERS[action]
