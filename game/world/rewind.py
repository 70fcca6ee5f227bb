"""One step backwards, as a pure function. The earlier state returns, but the rewind is paid for."""

from game.world.layout import Layout
from game.world.machinery import timeless_after_rewind
from game.world.state import State


def step_back(layout: Layout, now: State, earlier: State) -> State:
    """`earlier` is the state from which `now` was stepped."""
    state = earlier._replace(
        timeless=timeless_after_rewind(layout, now, earlier), refilled_at=now.refilled_at
    )
    if layout.tuning.rewind_undoes_energy:
        return state._replace(energy=_energy_after(layout, now, earlier))
    return state._replace(energy=max(now.energy - layout.tuning.rewind_cost, 0), paid=now.paid)


def _energy_after(layout: Layout, now: State, earlier: State) -> int:
    """What the step spent on focus comes back, and what it gained goes, so a retry pays the same.

    A timeless switch's energy stays, as its doors do: it pays for the way back from the switch.
    """
    tuning = layout.tuning
    before_the_switch = earlier.timeless.time < now.refilled_at
    most = tuning.full_energy if before_the_switch else earlier.energy
    return max(min(now.energy + now.focus_spent - tuning.rewind_cost, most), 0)
