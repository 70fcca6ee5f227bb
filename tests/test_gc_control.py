"""The collector never walks the rewind history in play, and cycles are still freed."""

import gc
import platform
import weakref

import pytest

from game import gc_control
from scripts.soak import resident_mb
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


def test_a_collection_in_play_walks_only_what_one_frame_made(rig):
    walked = []

    def note(phase, info):
        if phase == "start":
            walked.append(sum(len(gc.get_objects(age)) for age in range(info["generation"] + 1)))

    gc.callbacks.append(note)
    try:
        rig.run(12)
    finally:
        gc.callbacks.remove(note)
    assert len(walked) == 360
    assert max(walked) < 500 < len(rig.game.director.run.history)


def test_a_cycle_is_freed_in_its_own_frame_or_else_at_the_next_cut(rig):
    brief, lasting = weakref.ref(Cycle()), Cycle()
    rig.run(0.1)
    assert brief() is None
    lasting = weakref.ref(lasting)
    rig.tap("restart")
    assert lasting() is None


def test_the_collector_is_handed_back_when_the_game_closes(rig, play):
    assert not gc.isenabled()
    play()
    assert gc.isenabled()


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is glibc that keeps them")
def test_a_cut_gives_the_holes_in_the_heap_back_to_the_system(rig):
    blocks = [b"x" * 50_000 for _ in range(2_000)]
    del blocks[::2]  # 50 MB of holes, each pinned by its neighbours
    before = resident_mb()
    rig.tap("restart")
    assert resident_mb() < before - 30
