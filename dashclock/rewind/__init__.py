"""Rewind for a game that was not built for it. docs/rewind.md is the manual.

    rewind = Rewind(clock)
    rewind.active = pygame.key.get_pressed()[pygame.K_z]    # once a frame

There is one rule: a rewind undoes what the steps did. To find that out, it **looks** at the world
before and after each step, and compares it with the look before. A variable that a step has changed
belongs to the world from then on, and its old values go into the history.

    driver.py       `Rewind`, which takes the clock's steps, forwards or backwards
    recorder.py     writes each look into the history, and ends it at what cannot be undone
    history.py      the moments that it can go back to, within the budget
    countdowns.py   the clock's holds and timers
    world.py        what the step can reach; code.py has the way through functions and modules
    tracker.py      follows the objects as they come and go; table.py keeps them in pages
    kinds/          how each kind of state is compared and put back
    check.py        `check=True`
    report.py       `report()`
"""

from .driver import Rewind

__all__ = ["Rewind"]
