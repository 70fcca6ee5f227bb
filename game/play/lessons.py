"""The first level's checklist: it asks a new player to try each kind of time, and answers each."""

from game.actions import Action

_COST = "\nThe key is free, but a run that uses it sets no best time"
_ANSWERS = {
    Action.HITSTOP: "Hitstop: the world stood still for 80 ms, and the ring did not" + _COST,
    Action.SLOW_MOTION: "Slow motion: WORLD now gains 0.3 s for each second of REAL" + _COST,
    Action.PAUSE: "Pause: WORLD has stopped, while REAL and the frost go on",
}
_ALL_TRIED = "That is all three kinds of time"


class Lessons:
    def __init__(self) -> None:
        self.tried: frozenset[Action] = frozenset()

    def press(self, action: Action) -> str:
        """What to tell the player, if this is the first use of one of the three keys."""
        if action not in _ANSWERS or action in self.tried:
            return ""
        self.tried |= {action}
        return _ANSWERS[action] + f"\n{_ALL_TRIED}" * (len(self.tried) == len(_ANSWERS))
