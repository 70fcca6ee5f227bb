from dataclasses import replace

import moderngl
import numpy as np
import pytest

from game.render.frost import crystals
from game.render.frost.passes import Frost
from game.render.gl import Pass, Target, headless_context
from game.view.glass import COLDEST_REACH, Contact, FrostView, Glass, GlassFrame, Sample
from tests.needs import need_opengl

SIZE = (320, 180)
COLOUR_GRADE = (0.3, 0.1)
FROZEN = GlassFrame(time=1.0, growth=1.0)
ACROSS = (Sample(0.5, 0, Contact(0.0, 0.3, 1.0)), Sample(1.0, 0, Contact(1.0, 0.3, 1.0)))
WIPED = replace(FROZEN, samples=ACROSS)
ON_THE_WIPE = np.s_[50:58, 20:300]


class Screen:
    """A frost over a dark, speckled scene."""

    def __init__(self, ctx, size=SIZE):
        self.ctx, self.frost = ctx, Frost(ctx, size)
        self.scene, self.picture = Target(ctx, size, "f2"), Target(ctx, size, "f1")
        speckle = np.random.default_rng(1).random((*self.scene.size[::-1], 4))
        self.scene.texture.write((0.05 * speckle).astype("f2").tobytes())

    def draw(self, frame, scene_changed=False, kept=False):
        changed = self.frost.update(frame)
        self.frost.draw(
            self.scene.texture, self.picture.framebuffer, frame, COLOUR_GRADE, scene_changed, kept
        )
        return changed

    def read(self):
        pixels = np.frombuffer(self.picture.framebuffer.read(), np.uint8)
        return pixels.reshape(*self.picture.size[::-1], 3)[::-1].astype(int)

    def show(self, frame, scene_changed=False):
        self.draw(frame, scene_changed)
        return self.read()

    def iced(self, frame):
        """Where the picture is anything but the graded scene."""
        shown = self.show(frame)
        self.picture.framebuffer.use()
        plain = Pass(self.ctx, "frost/composite.frag", "BARE", "LAG 0.", "BLUR_ROWS 1.")
        plain.draw(scene=self.scene.texture, colour_grade=COLOUR_GRADE)
        plain.release()
        return np.abs(shown - self.read()).max(axis=2) > 1

    def release(self):
        self.frost.release()
        self.scene.release()
        self.picture.release()


@pytest.fixture
def screen(ctx):
    return Screen(ctx)


def test_feathers_grow_in_from_the_borders_and_do_not_fade_in(screen):
    masks = [
        screen.show(GlassFrame(growth=growth, view=FrostView.MASK_BEFORE))[..., 0] / 255
        for growth in (0.0, 0.15, 0.3, 0.6, 1.0)
    ]
    assert not masks[0].any()
    assert masks[-1].all()
    assert (np.diff(masks, axis=0) >= 0).all()
    young = masks[2]
    assert young[:4].mean() > 0.9
    assert not young[70:110, 70:250].any()
    assert 0.2 < young[30, 40:280].mean() < 0.8  # spines are ahead of the ground between them
    assert ((young > 0.05) & (young < 0.95)).mean() < 0.15


@pytest.mark.parametrize("frame", [GlassFrame(growth=0.2), GlassFrame(chill=0.2), WIPED])
def test_where_there_is_no_frost_the_picture_is_the_graded_scene(screen, frame):
    mask = screen.show(replace(frame, view=FrostView.MASK_AFTER))[..., 0]
    iced = screen.iced(replace(frame, samples=()))
    assert (mask == 0).mean() > 0.05
    assert not iced[mask == 0].any()
    assert iced[mask == 255].mean() > 0.95


def test_a_wipe_clears_then_spines_return_first_and_all_is_closed_in_twenty_seconds(screen):
    whole = screen.show(FROZEN)
    assert not screen.iced(WIPED)[ON_THE_WIPE].any()
    back = screen.iced(replace(FROZEN, time=7.0))[ON_THE_WIPE]
    assert 0.05 < back.mean() < 0.95
    assert whole[ON_THE_WIPE][back].mean() > whole[ON_THE_WIPE][~back].mean()
    assert (screen.show(replace(FROZEN, time=21.0)) == whole).all()


def test_a_fast_mouse_with_no_timestamps_wipes_its_whole_path(screen):
    glass = Glass()
    glass.update(0, True)
    for n in range(4000):
        glass.touch(3 + n // 133 / 60, n / 4000, 0.3, 1.0)
    glass.update(3.5, True)
    assert not screen.iced(glass.take_frame())[ON_THE_WIPE].any()


def test_the_cold_never_hides_a_clearing_but_the_pause_does(screen):
    clearings = tuple((0.06 + 0.125 * n, 0.05 + 0.9 * (n % 2), 0.09) for n in range(8))
    y, x = (np.indices(SIZE[::-1]) + 0.5) / SIZE[1]
    inside = np.any([np.hypot(x - u * 16 / 9, y - v) < r for u, v, r in clearings], axis=0)
    cold = GlassFrame(chill=COLDEST_REACH)
    assert screen.iced(cold)[inside].mean() > 0.7
    assert not screen.iced(replace(cold, clearings=clearings))[inside].any()
    assert screen.iced(replace(cold, clearings=clearings, growth=1.0))[inside].mean() > 0.95


def test_the_compute_composite_draws_what_the_fragment_passes_do(screen):
    stroke = tuple(Sample(t, 0, Contact(0.1 + 0.8 * t, 0.2, 1.0)) for t in (0.0, 1.0))
    screen.frost.update(GlassFrame())
    for frame in (
        GlassFrame(1.0, growth=0.7, samples=stroke),
        GlassFrame(2.0, chill=COLDEST_REACH, clearings=((0.1, 0.8, 0.2),)),
    ):
        pictures = []
        for screen.frost.compute.enabled in False, True:
            screen.picture.framebuffer.clear()
            pictures.append(screen.show(frame, scene_changed=True).astype(int))
        assert screen.frost.compute.enabled
        assert screen.iced(frame).mean() > 0.02
        assert np.abs(pictures[0] - pictures[1]).mean() < 0.25


def test_the_same_frame_twice_changes_nothing(screen):
    first, history = screen.show(WIPED), screen.frost.history.read()
    assert not screen.draw(WIPED)
    assert (screen.read() == first).all()
    assert (screen.frost.history.read() == history).all()


def test_update_tells_when_the_picture_stands_still(screen):
    frames = [
        (GlassFrame(0.1), False),
        (GlassFrame(0.2, growth=1.0), True),
        (GlassFrame(0.3, growth=1.0), False),
        (WIPED, True),
        (replace(FROZEN, time=5.0), True),
        (replace(FROZEN, time=21.0), True),
        (replace(FROZEN, time=22.0), False),
        (GlassFrame(23.0), True),
        (GlassFrame(24.0), False),
    ]
    assert [screen.frost.update(frame) for frame, _ in frames] == [told for _, told in frames]
    assert screen.frost.counters.passes == 0


def test_the_blur_is_kept_until_the_scene_changes_or_the_frost_has_been_away(screen):
    screen.draw(FROZEN)
    assert screen.frost.counters.passes == 4
    screen.draw(replace(FROZEN, growth=0.9))
    assert screen.frost.counters.passes == 1
    screen.draw(FROZEN, scene_changed=True)
    assert screen.frost.counters.passes == 4
    screen.frost.update(GlassFrame(1.0))
    screen.draw(FROZEN)
    assert screen.frost.counters.passes == 4


@pytest.mark.parametrize(("size", "diffusion"), [(SIZE, 0), ((333, 257), 0), (SIZE, 1e-3)])
def test_a_kept_target_is_redrawn_only_where_it_was_wiped_and_looks_the_same(ctx, size, diffusion):
    kept, whole = Screen(ctx, size), Screen(ctx, size)
    kept.frost.compute.enabled = False  # One dispatch always draws the whole picture.
    whole.frost.compute.enabled = False
    dab = (Sample(1.0, 0, Contact(0.2, 0.3, 1.0)), Sample(1.1, 0, Contact(0.3, 0.4, 1.0)))
    for frame in (
        FROZEN,
        replace(FROZEN, time=1.1, samples=dab),
        replace(FROZEN, time=5.0),
        replace(FROZEN, time=5.1, growth=0.6),
        replace(FROZEN, time=5.2, growth=0.6, generation=1),
    ):
        kept.draw(replace(frame, diffusion=diffusion), kept=True)
        assert np.abs(whole.show(replace(frame, diffusion=diffusion)) - kept.read()).max() <= 1
    if not diffusion:
        assert kept.frost.counters.traffic_bytes < whole.frost.counters.traffic_bytes / 2


def test_the_blur_keeps_the_light_and_spreads_it_evenly(screen):
    screen.scene.framebuffer.clear(0.2, 0.2, 0.2)
    views = (FrostView.SCENE, FrostView.BLUR_X, FrostView.BLUR_Y)
    assert np.ptp([screen.show(GlassFrame(view=view)) for view in views], axis=0).max() <= 1


def test_every_view_shows_something_of_its_own(screen):
    screen.draw(replace(WIPED, growth=0.5))
    onward = (Sample(1.2, 0, Contact(0.5, 0.9, 1.0)),)
    frame = GlassFrame(1.2, growth=0.5, samples=onward)
    screen.frost.update(frame)
    pictures = set()
    for view in FrostView:
        shown = replace(frame, view=view)
        screen.frost.draw(
            screen.scene.texture, screen.picture.framebuffer, shown, COLOUR_GRADE, False
        )
        assert np.ptp(screen.read()) > 10, view
        pictures.add(screen.read().tobytes())
    assert len(pictures) == len(FrostView)


def test_the_crystals_are_cut_to_the_picture_and_never_stretched(ctx):
    wide, square = (
        Screen(ctx, size).show(replace(FROZEN, view=FrostView.REFRACTION))
        for size in (SIZE, (180, 180))
    )
    assert np.abs(wide[:, 70:250] - square).mean() < 1 < np.abs(wide[:, :180] - square).mean()


def test_warming_up_leaves_no_trace(ctx, screen):
    screen.frost.warm_up(screen.scene.texture, screen.picture.framebuffer)
    assert (screen.show(FROZEN) == Screen(ctx).show(FROZEN)).all()


def test_a_window_of_no_size_and_back_just_works(screen):
    whole = screen.show(FROZEN)
    for size in ((0, 0), (320, 0)):
        screen.frost.resize(size)
        screen.draw(WIPED)
    screen.frost.resize(SIZE)
    assert (screen.show(FROZEN) == whole).all()


def test_a_new_context_rebuilds_the_same_picture():
    need_opengl()
    pictures = []
    for _ in range(2):
        ctx = headless_context()
        pictures.append(Screen(ctx).show(WIPED))
        ctx.release()
    assert (pictures[0] == pictures[1]).all()


def test_the_counters_time_each_pass_only_when_asked(screen):
    screen.draw(WIPED)
    counters = screen.frost.counters
    assert (counters.events, counters.fullest_bin, counters.pass_ms) == (1, 1, None)
    screen.frost.timer.enabled = True
    screen.draw(FROZEN, scene_changed=True)
    assert {*screen.frost.counters.pass_ms} == {
        "history",
        "shrink",
        "blur_x",
        "blur_y",
        "composite",
    }


def test_no_pass_reads_what_it_writes_and_nothing_is_read_back(ctx, screen, monkeypatch):
    bound, draws = {}, []
    use, render = moderngl.Texture.use, moderngl.VertexArray.render

    def watch_use(texture, location=0):
        bound[location] = texture
        use(texture, location)

    def watch_render(array, *args, **kwargs):
        uniforms = [array.program[name] for name in array.program]
        samplers = [u for u in uniforms if getattr(u, "gl_type", 0) == 0x8B5E]  # GL_SAMPLER_2D
        read = {bound[sampler.value].glo for sampler in samplers}
        draws.append((read, ctx.fbo.color_attachments[0].glo))
        render(array, *args, **kwargs)

    monkeypatch.setattr(moderngl.Texture, "use", watch_use)
    monkeypatch.setattr(moderngl.VertexArray, "render", watch_render)
    for kind in (moderngl.Texture, moderngl.Framebuffer, moderngl.Buffer):
        monkeypatch.delattr(kind, "read")
        monkeypatch.delattr(kind, "read_into")
    monkeypatch.delattr(moderngl.Context, "finish")

    screen.draw(replace(WIPED, diffusion=1e-3))
    screen.draw(GlassFrame(1.1, chill=0.2, view=FrostView.DEPOSIT), scene_changed=True)
    assert len(draws) > 10
    assert all(read and written not in read for read, written in draws)
    draws.clear()
    screen.frost.update(GlassFrame(2.0))
    assert draws == []


def test_two_hundred_resizes_quality_changes_and_rebuilds_leave_no_gl_object(ctx, monkeypatch):
    small_sheet = crystals.Future()
    small_sheet.set_result(crystals.sheet().result()[:54, :96].copy())
    monkeypatch.setattr(crystals, "sheet", lambda: small_sheet)
    made = []

    def watched(make):
        return lambda *args, **kwargs: made.append(make(*args, **kwargs)) or made[-1]

    for kind in ("texture", "framebuffer", "buffer", "program", "vertex_array"):
        monkeypatch.setattr(ctx, kind, watched(getattr(ctx, kind)))

    def alive():
        return sum(not isinstance(obj.mglo, moderngl.InvalidObject) for obj in made)

    screen = Screen(ctx, (64, 36))
    for n in range(200):
        if n % 20 == 0:
            screen.frost.release()
            assert alive() == 4  # the scene and the picture
            screen.frost = Frost(ctx, (64, 36))
        screen.frost.resize(((64 + n) // (1 + n % 2), 36 // (1 + n % 2)))
        stroke = tuple(each._replace(time=n + each.time / 50) for each in ACROSS)
        view = FrostView.DIRTY_REGION if n % 5 == 0 else FrostView.FINAL
        screen.draw(GlassFrame(n + 0.02, 1.0, samples=stroke, diffusion=1e-4, view=view))
    screen.release()
    assert len(made) > 2000
    assert alive() == 0
