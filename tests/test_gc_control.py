"""The garbage collector is kept out of play, and reference cycles are still freed."""

import gc
import weakref

import pytest

from game import gc_control
from tests.world.maps import ARENA


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def rig(play):
    rig = play(ARENA, fps=30)
    gc_control.freeze()
    yield rig
    gc.unfreeze()


def test_a_cycle_that_a_frame_drops_is_freed_in_that_frame(rig):
    brief = weakref.ref(Cycle())
    rig.run(1 / 30)
    assert brief() is None


def test_older_objects_are_left_alone_in_play_and_freed_at_the_next_level_change(rig):
    lasting = Cycle()
    rig.run(0.1)
    lasting = weakref.ref(lasting)
    rig.run(12)  # long enough to fill the rewind history
    assert lasting() is not None
    rig.tap("restart")
    assert lasting() is None


def test_python_collects_by_itself_again_when_the_game_closes(rig, play):
    assert not gc.isenabled()
    play()
    assert gc.isenabled()


def test_start_up_makes_no_collection_and_leaves_python_as_it_was():
    thresholds = gc.get_threshold()
    with gc_control.no_automatic_collection():
        dropped = weakref.ref(Cycle())
        kept = [Cycle() for _ in range(100_000)]
        assert kept and dropped() is not None
    assert gc.get_threshold() == thresholds
