import math
from fractions import Fraction

import moderngl
import numpy as np
import pytest

from game.check.frost import SIZE, frost_checks, reference
from game.render.frost import FrostHistory
from game.render.frost.diffusion import STABLE, kernel
from game.render.frost.history import MAX_SLICES
from game.render.frost.strokes import BIN_SEGMENTS

STROKE = [(0.0, 0.2, 0.3, 1.0), (0.25, 0.8, 0.6, 0.5)]
HOURS = 3600


def draw(history, stroke, finger=0):
    for sample in stroke:
        history.touch(*sample, finger)
    history.lift(finger)


def after(ctx, stroke, t, size=SIZE, **options):
    history = FrostHistory(ctx, size, **options)
    draw(history, stroke)
    history.advance(t)
    return history


def later(stroke, seconds):
    return [(t + seconds, *rest) for t, *rest in stroke]


def differ(a, b):
    return np.abs(a - b).max()


def test_every_tolerance_holds_and_the_control_fails(ctx):
    results = list(frost_checks(ctx))
    assert [result for result in results if not result[1]] == []
    assert len(results) >= 10


@pytest.mark.parametrize("seconds", [1 / 144, 0.3, 4.0])
def test_one_segment_matches_the_equation_from_a_flick_to_a_slow_drag(ctx, seconds):
    stroke = [(0.0, 0.1, 0.2, 1.0), (seconds, 0.9, 0.7, 0.4)]
    history, exact = after(ctx, stroke, seconds), reference([stroke], seconds)
    assert exact.max() > 0.01
    assert max(differ(history.read(channel), exact[channel]) for channel in (0, 1)) < 1e-3


def test_the_brush_is_round_and_row_zero_is_the_top(ctx):
    history = after(ctx, [(0, 0.25, 0.2, 1), (1, 0.25, 0.2, 1)], 1, size=(400, 100))
    for channel, diameter in ((0, 12), (1, 18)):
        rows, columns = np.nonzero(history.read(channel))
        assert np.ptp(rows) + 1 == np.ptp(columns) + 1 == diameter
        assert (rows.mean(), columns.mean()) == (19.5, 99.5)


def test_an_idle_frame_runs_no_pass_yet_decays(ctx):
    history = after(ctx, STROKE, 1)
    start = history.read()
    for t in (2, 6, 500):
        history.advance(t)
        assert (history.stats.passes, history.stats.texels) == (0, 0)
        assert differ(history.read(), start * math.exp(-0.2 * (t - 1))) < 1e-6


def test_a_small_stroke_costs_a_small_region_of_a_history_under_a_mebibyte(ctx):
    stats = after(ctx, [(0, 0.5, 0.5, 1), (0.02, 0.51, 0.5, 1)], 0.02, size=(320, 180)).stats
    assert (stats.events, stats.passes) == (1, 1)
    assert 0 < stats.texels < 320 * 180 / 10
    assert 2 * 8 * 320 * 180 <= stats.bytes < 2**20


def test_the_dirty_region_lasts_until_time_moves_on(ctx):
    history = after(ctx, STROKE, 1)
    history.advance(1)
    assert history.dirty.any()
    history.advance(2)
    assert not history.dirty.any()


def test_no_sample_is_invented_and_a_late_segment_loses_nothing(ctx):
    history = FrostHistory(ctx, SIZE)
    history.touch(*STROKE[0])
    history.advance(0.2)
    assert not history.read().any()
    history.touch(*STROKE[1])
    history.advance(1)
    assert differ(history.read(), after(ctx, STROKE, 1).read()) < 1e-6


def test_samples_ahead_of_the_frame_wait_for_their_time(ctx):
    history = after(ctx, STROKE, 0.125)
    half = [STROKE[0], (0.125, 0.5, 0.45, 0.75)]
    assert differ(history.read(), after(ctx, half, 0.125).read()) < 1e-5
    history.advance(1)
    assert differ(history.read(), reference([STROKE], 1)[0]) < 1e-3


def test_equal_times_and_lifted_gaps_wipe_nothing(ctx):
    history = FrostHistory(ctx, SIZE)
    draw(history, [(1, 0.1, 0.5, 1), (1, 0.9, 0.5, 1)])
    draw(history, [(2, 0.5, 0.1, 1)])
    history.advance(2)
    assert not history.read().any()


def test_several_fingers_are_several_strokes(ctx):
    top, bottom = ([(0, 0.1, v, 1), (0.2, 0.9, v, 1)] for v in (0.2, 0.8))
    history = FrostHistory(ctx, SIZE)
    for upper, lower in zip(top, bottom, strict=True):
        history.touch(*upper, finger=1)
        history.touch(*lower, finger=2)
    history.advance(0.2)
    apart = after(ctx, top, 0.2).read() + after(ctx, bottom, 0.2).read()
    assert differ(history.read(), apart) < 1e-6


def test_eight_thousand_samples_a_second_overflow_the_bins_and_drop_nothing(ctx):
    history = after(ctx, np.linspace(*STROKE, 2001).tolist(), 0.25)
    assert history.stats.events == 2000
    assert history.stats.fullest_bin == BIN_SEGMENTS
    assert history.stats.passes > 1
    assert differ(history.read(), reference([STROKE], 0.25)[0]) < 1e-3


def test_a_pointer_outside_wipes_only_what_it_reaches(ctx):
    assert after(ctx, [(0, -3, 2, 1), (1, 1e300, 2, 1)], 1).stats.passes == 0
    crossing = [(0.0, -1.0, 0.5, 1.0), (0.5, 2.0, 0.5, 1.0)]
    assert differ(after(ctx, crossing, 0.5).read(), reference([crossing], 0.5)[0]) < 1e-3


@pytest.mark.parametrize("diffusion", [0, 5e-4])
def test_an_eight_hour_suspend_is_caught_up_before_new_input(ctx, diffusion):
    history = after(ctx, STROKE, 1, diffusion=diffusion)
    draw(history, later(STROKE, 8 * HOURS))
    history.advance(8 * HOURS + 1)
    assert history.stats.passes < 100
    assert differ(history.read(), after(ctx, STROKE, 1, diffusion=diffusion).read()) < 1e-4


@pytest.mark.parametrize("diffusion", [0, 1e-4])
def test_a_finger_held_through_a_suspend_costs_bounded_work(ctx, diffusion):
    held = [(0, 0.5, 0.5, 1), (8 * HOURS, 0.5, 0.5, 1)]
    history = after(ctx, held, 8 * HOURS, size=(32, 18), diffusion=diffusion)
    assert history.stats.passes <= 3 * (MAX_SLICES + 2)
    assert 0.9 < history.read().max() <= 1


def test_rebasing_keeps_the_recent_wipes(ctx):
    history = after(ctx, [], 0)
    draw(history, later(STROKE, 78))
    history.advance(79)
    other = [(0.0, 0.1, 0.9, 1.0), (0.1, 0.2, 0.9, 1.0)]
    for start in (81, 82):
        draw(history, later(other, start))
        history.advance(start + 1)
    exact = reference([STROKE, later(other, 3), later(other, 4)], 5)[0]
    assert history.fade > 0.5
    assert differ(history.read(), exact) < 1e-3


def test_a_jump_diffuses_as_far_as_the_frames_it_stands_for_and_loses_nothing(ctx):
    jumped, stepped = (after(ctx, STROKE, 0.5, decay=0, diffusion=2e-2) for _ in range(2))
    total = jumped.read().sum()
    jumped.advance(2.5)
    for frame in range(1, 61):
        stepped.advance(0.5 + frame / 30)
    assert jumped.stats.passes == 2
    assert differ(jumped.read(), stepped.read()) < 1e-4
    jumped.advance(8 * HOURS)
    assert jumped.read() == pytest.approx(total / math.prod(SIZE), rel=1e-3)


def test_a_diffusion_kernel_is_its_stable_sub_steps():
    stencil = [STABLE, 1 - 2 * STABLE, STABLE]
    assert kernel(50, 2 * STABLE, 1) == pytest.approx(np.convolve(stencil, stencil)[2:])


def test_diffusion_waits_for_strokes_whose_samples_fall_between_frames(ctx):
    def spread(rate):
        history = FrostHistory(ctx, SIZE, diffusion=2e-3)
        samples = [STROKE[0], (0.11, 0.4, 0.7, 1.0), STROKE[1]]
        for frame in range(rate // 2 + 1):
            while samples and samples[0][0] <= frame / rate:
                history.touch(*samples.pop(0))
            if not samples:
                history.lift()
            history.advance(frame / rate)
        return history.read()

    assert differ(spread(30), spread(144)) < 1e-4


@pytest.mark.parametrize("finger_was_lifted", [True, False])
def test_time_going_backwards_resets_and_keeps_the_new_input(ctx, finger_was_lifted):
    history = after(ctx, [(4, 0.1, 0.9, 1), (5, 0.9, 0.1, 1)], 5)
    if not finger_was_lifted:
        history.touch(5, 0.9, 0.1, 1)
    generation = history.generation
    draw(history, STROKE)
    history.advance(1)
    assert history.generation > generation
    assert differ(history.read(), after(ctx, STROKE, 1).read()) < 1e-6


@pytest.mark.parametrize("restart", [FrostHistory.reset, lambda history: history.resize((50, 70))])
def test_reset_and_resize_clear_both_textures_and_end_the_strokes(ctx, restart):
    history = after(ctx, STROKE, 0.1)
    history.advance(0.2)
    history.touch(0.2, 0.5, 0.5, 1, finger=1)
    generation = history.generation
    restart(history)
    history.touch(0.3, 0.6, 0.5, 1, finger=1)
    history.advance(1)
    assert history.generation == generation + 1
    assert not history.read().any()
    assert not any(history.previous[0].read())


@pytest.mark.parametrize("origin", [-1000, -0.125, np.float32(-8), np.int64(2**31), Fraction(7)])
def test_time_may_be_any_number_from_any_origin(ctx, origin):
    moved = after(ctx, later(STROKE, origin), origin + 1, diffusion=np.float32(2**-10))
    assert differ(moved.read(), after(ctx, STROKE, 1, diffusion=2**-10).read()) < 1e-5


def test_the_callers_framebuffer_scissor_and_blending_are_neither_lost_nor_obeyed(ctx):
    expected = after(ctx, STROKE, 1, diffusion=1e-3).read()
    own = ctx.simple_framebuffer((4, 4))
    own.use()
    own.scissor = 0, 0, 2, 4
    ctx.enable(moderngl.BLEND)
    ctx.blend_func = moderngl.ONE, moderngl.ONE
    triangle = ctx.vertex_array(
        ctx.program(
            "#version 330\nvoid main() {"
            "gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 4 * (gl_VertexID / 2) - 1, 0, 1); }",
            "#version 330\nout vec4 c; void main() { c = vec4(0.2); }",
        ),
        [],
    )
    own.clear()
    triangle.render(vertices=3)

    history = after(ctx, STROKE, 1, diffusion=1e-3)
    assert differ(history.read(), expected) == 0
    history.reset()
    assert not history.read().any()
    triangle.render(vertices=3)
    assert ctx.fbo is own
    assert list(own.read(components=1, alignment=1)) == [102, 102, 0, 0] * 4


def test_a_history_of_no_size_works(ctx):
    assert after(ctx, STROKE, 1, size=(0, 0), diffusion=1e-3).read().shape == (1, 1)


def test_a_released_history_says_so(ctx):
    history = after(ctx, STROKE, 1)
    history.release()
    history.release()
    with pytest.raises(RuntimeError, match="released"):
        history.advance(2)


@pytest.mark.parametrize("options", [{"decay": 0}, {"deposit": 0}, {"radius": 0}, {"decay": 1e4}])
def test_extreme_values_stay_between_zero_and_one(ctx, options):
    field = after(ctx, [(0, 0.2, 0.5, 1e300), (1, 0.8, 0.5, 0)], 1, **options).read()
    assert 0 <= field.min() <= field.max() <= 1 + 1e-5


@pytest.mark.parametrize("bad", [math.nan, math.inf, -1.0])
def test_bad_input_is_refused_by_name_and_leaves_the_history_whole(ctx, bad):
    for name in ("decay", "deposit", "radius", "diffusion"):
        with pytest.raises(ValueError, match=name):
            FrostHistory(ctx, SIZE, **{name: bad})
    history = FrostHistory(ctx, SIZE)
    history.touch(*STROKE[0])
    for name, call in (
        ("time", lambda: history.touch(bad * math.inf, 0.5, 0.5, 1)),
        ("pressure", lambda: history.touch(0.1, 0.5, 0.5, bad)),
        ("position", lambda: history.touch(0.1, 0.5, math.nan, 1)),
        ("time", lambda: history.advance(bad * math.inf)),
        ("width", lambda: history.resize((bad, 10))),
        ("diffusion", lambda: setattr(history, "diffusion", bad)),
    ):
        with pytest.raises(ValueError, match=name):
            call()
    history.touch(*STROKE[1])
    history.advance(1)
    assert differ(history.read(), after(ctx, STROKE, 1).read()) == 0
