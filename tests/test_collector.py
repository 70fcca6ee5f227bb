"""The collector never walks the rewind history in play, and cycles are still freed."""

import gc
import weakref

import pytest

from game import collector
from tests.world.maps import ARENA


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def game(play):
    game = play(ARENA, fps=30)
    collector.calm()
    yield game
    gc.unfreeze()


def test_a_collection_in_play_walks_only_what_one_frame_made(game):
    walked = []

    def note(phase, info):
        if phase == "start":
            walked.append(sum(len(gc.get_objects(age)) for age in range(info["generation"] + 1)))

    gc.callbacks.append(note)
    try:
        game.run(12)
    finally:
        gc.callbacks.remove(note)
    assert len(walked) == 360
    assert max(walked) < 500 < len(game.stage.director.run.history)


def test_a_cycle_is_freed_in_its_own_frame_or_else_at_the_next_cut(game):
    brief, lasting = weakref.ref(Cycle()), Cycle()
    game.run(0.1)
    assert brief() is None
    lasting = weakref.ref(lasting)
    game.tap("restart")
    assert lasting() is None


def test_the_collector_is_handed_back_when_the_game_closes(game, play):
    assert not gc.isenabled()
    play()
    assert gc.isenabled()
