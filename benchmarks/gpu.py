"""Frost and particles at sizes that need a GPU. The limits are those for an NVIDIA H100."""

from dataclasses import replace

from benchmarks.frames import p95, playing, skip, timed_ms, wiping
from benchmarks.particles import our_frames
from benchmarks.timing import Row
from game.app import App
from game.play import campaign
from game.render.gl import Size


def frost_ms(size: Size, computes: bool, scene_moves: bool = False) -> list[float]:
    with playing(campaign.PLAYGROUND, wiping(9), size) as app:
        app.renderer.frost.computes = computes
        if scene_moves:
            _redraw_the_scene(app)
        skip(app, 180)
        return [timed_ms(app.frame) for _ in range(360)][60:]


def _redraw_the_scene(app: App) -> None:
    """The dearest frost frame: the pause's full frost over a scene that is new every time."""
    scenery = app.game.scene.scenery
    app.game.scene.scenery = lambda size, alpha: replace(scenery(size, alpha))


def rows() -> list[Row]:
    found = []
    for size, limit in ((1920, 1080), 2.8), ((3840, 2160), 6.9):
        for scene_moves in False, True:
            name = f"Frost {size[0]}x{size[1]}, {'new' if scene_moves else 'kept'} scene, p95"
            ours, fragments = (p95(frost_ms(size, way, scene_moves)) for way in (True, False))
            found.append(Row(name, ours, fragments, "no compute", "ms", limit))
    with playing(campaign.PLAYGROUND, [], (1920, 1080)) as app:
        frame = our_frames(app, 1_000_000)
        _, backend, whole = zip(*[frame() for _ in range(130)][10:], strict=True)
    return [
        *found,
        Row("1,000,000 particles: the frame, p95", p95(whole), None, "", "ms", 16.7),
        Row("1,000,000 particles: the host, p95", p95(backend), None, "", "ms", 1),
    ]
