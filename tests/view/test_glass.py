import pytest

from game.view.glass import MAX_SAMPLES, Contact, FrostView, Glass

PLAYER = (0.2, 0.5, 0.1)


def tell(glass, t, frosted=False, celsius=12, clearings=(PLAYER,), run=1):
    glass.update(t, frosted, celsius, clearings, run)
    return glass.take_frame()


@pytest.fixture
def glass():
    return Glass()


@pytest.fixture
def frozen(glass):
    tell(glass, 0, True)
    tell(glass, 3, True)
    return glass


def test_mild_play_has_no_frost_and_nothing_to_wipe(glass):
    glass.touch(1, 0.5, 0.5, 1)
    frame = tell(glass, 1)
    assert not frame.visible
    assert frame.samples == ()
    assert tell(glass, 2, True).samples == ()


def test_a_pause_is_fully_grown_within_three_seconds(glass):
    growth = [tell(glass, t, True).growth for t in (5, 6, 7, 8)]
    assert 0 == growth[0] < growth[1] < growth[2] < growth[3] == 1


def test_growth_and_thaw_are_the_same_at_every_frame_rate():
    def growth(rate):
        glass = Glass()
        for t in sorted({n / rate for n in range(2 * rate + 1)} | {0.31, 1.52, 1.57}):
            frame = tell(glass, t, 0.31 <= t < 1.52 or t >= 1.57)
        return frame.growth

    assert 0 < growth(1) < 1
    assert [growth(rate) for rate in (30, 60, 144)] == pytest.approx([growth(1)] * 3)


def test_resuming_clears_within_a_quarter_of_a_second(frozen):
    tell(frozen, 4)
    assert 0 < tell(frozen, 4.1).growth < 1
    assert not tell(frozen, 4.25).visible


def test_a_single_step_hides_the_frost_at_once(frozen):
    frozen.hide()
    assert not frozen.take_frame().visible


@pytest.mark.parametrize("thaw", [lambda glass: tell(glass, 4), Glass.hide])
def test_each_pause_starts_unwiped_even_with_no_frame_between(frozen, thaw):
    frozen.touch(3.5, 0.5, 0.5, 1)
    generation = tell(frozen, 3.5, True).generation
    thaw(frozen)
    assert tell(frozen, 5, True).generation != generation


def test_a_touch_at_the_instant_of_the_pause_counts(glass):
    tell(glass, 0)
    glass.touch(1, 0.5, 0.5, 1)
    assert len(tell(glass, 1, True).samples) == 1


def test_switched_off_there_is_no_frost(frozen):
    frozen.enabled = False
    assert not tell(frozen, 4, True, celsius=-40).visible


def test_a_sample_is_handed_over_once(frozen):
    frozen.touch(3, 0.1, 0.2, 1)
    frozen.touch(3, 0.3, 0.4, 1, 2)
    frozen.lift(3, 0)
    frozen.lift(3, 2)
    events = [sample[1:] for sample in frozen.take_frame().samples]
    assert events == [(0, (0.1, 0.2, 1)), (2, (0.3, 0.4, 1)), (0, None), (2, None)]
    assert frozen.take_frame().samples == ()


@pytest.mark.parametrize(("finger", "times"), [(0, [3.01, 3.02, 3.03, 3.04]), (-1, [3.04] * 4)])
def test_one_polls_samples_share_its_time_unless_they_are_a_scripts(frozen, finger, times):
    frozen.touch(3, 0, 0, 1, finger)
    frozen.take_frame()
    for n in range(4):
        frozen.touch(3.04, n / 4, 0, 1, finger)
    assert [sample.time for sample in frozen.take_frame().samples] == pytest.approx(times)


def test_samples_stay_bounded_while_no_frame_is_taken(frozen):
    generation = frozen.take_frame().generation
    for n in range(3 * MAX_SAMPLES):
        frozen.touch(3 + n, 0.5, 0.5, 1)
    frame = frozen.take_frame()
    assert len(frame.samples) <= MAX_SAMPLES
    assert frame.samples[-1].time == 3 + n
    assert frame.generation != generation


def test_the_glass_frosts_further_as_it_falls_below_zero(glass):
    chill = [tell(glass, 0, celsius=celsius).chill for celsius in (12, 0, -1, -20, -40, -200)]
    assert 0 == chill[0] == chill[1] < chill[2] < chill[3] < chill[4] == chill[5] < 0.5


def test_a_colder_moment_keeps_the_wipes_and_another_run_forgets_them(glass):
    generation = tell(glass, 0, celsius=-20).generation
    glass.update(1, False, -30, [PLAYER], run=1)
    assert glass.take_frame().generation == generation
    assert tell(glass, 2, celsius=-20, run=2).generation != generation


def test_time_going_backwards_forgets_the_wipes(glass):
    generation = tell(glass, 5, celsius=-20).generation
    frame = tell(glass, 1, celsius=-20)
    assert (frame.time, frame.generation) == (1, generation + 1)


def test_the_player_wipes_in_the_cold_but_not_across_a_respawn_or_in_the_pause(glass):
    def events(t, u, frosted=False):
        return [s.contact for s in tell(glass, t, frosted, -20, [(u, 0.5, 0.1)]).samples]

    assert events(0, 0.1) == [Contact(0.1, 0.5, 1)]
    assert events(1, 0.2) == [Contact(0.2, 0.5, 1)]
    assert events(2, 0.9) == [None, Contact(0.9, 0.5, 1)]
    assert events(3, 0.9, frosted=True) == [None]


def test_a_paused_history_waits_and_a_step_takes_one_update(frozen):
    frozen.history_paused = True
    frozen.touch(4, 0.5, 0.5, 1)
    held = tell(frozen, 4, True)
    assert (held.time, held.samples) == (3, ())
    frozen.step_history()
    stepped = tell(frozen, 5, True)
    assert (stepped.time, len(stepped.samples)) == (5, 1)
    assert tell(frozen, 6, True).time == 5
    frozen.history_paused = False
    assert tell(frozen, 7, True).time == 7


def test_one_key_goes_round_every_view(glass):
    seen = []
    for _ in FrostView:
        glass.next_view()
        seen.append(glass.take_frame())
    assert {frame.view for frame in seen} == set(FrostView)
    assert [frame.visible for frame in seen] == [True] * (len(FrostView) - 1) + [False]
