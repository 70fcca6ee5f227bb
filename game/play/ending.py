"""Once a great clock has been stopped, the HUD fades, the frost thaws and the camera turns to the
sunrise. Like the dawn itself, all three follow from the age of the win."""

from dashclock import ease_in_out
from game.play import campaign
from game.world.deadline import clock_stopped
from game.world.level import STEPS_PER_SECOND
from game.world.run import Run

ENDING_SECONDS = 4.2  # from the win until the camera has come to rest

_BEGINS_SECONDS = 1.0  # The finale has cut to its flight by then.
_CLEARED_SECONDS = 2.2
_PAN_TILES = -8  # from the last level's clock to its open sky


def cleared(run: Run) -> float:
    """How far the HUD has faded and the frost has thawed, from 0 to 1."""
    return _eased(run, run.state.step, _CLEARED_SECONDS)


def pan_to_sunrise(run: Run, alpha: float) -> float:
    """In tiles."""
    if run.layout.level.name != campaign.CAMPAIGN[-1]:
        return 0.0
    step = run.previous.step + (run.state.step - run.previous.step) * alpha
    return _PAN_TILES * _eased(run, step, ENDING_SECONDS)


def _eased(run: Run, step: float, ends_seconds: float) -> float:
    if not (run.layout.hubs and clock_stopped(run.layout.level, run.state)):
        return 0.0
    age = (step - run.state.won_at) / STEPS_PER_SECOND
    share = (age - _BEGINS_SECONDS) / (ends_seconds - _BEGINS_SECONDS)
    return ease_in_out(min(max(share, 0), 1))
