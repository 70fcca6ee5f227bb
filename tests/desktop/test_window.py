"""The window: on SDL's offscreen driver, and for real under Xvfb."""

import os
import subprocess
import sys
import time

import pygame
import pytest

from game.actions import Action, Lift, Notice, Pointer, Press, Release, Touch
from game.desktop import sdl
from game.desktop.window import Window, has_display
from game.errors import BadInput
from tests.gpu_resets import GpuResets
from tests.needs import need_opengl
from tests.xvfb import SCREEN_SIZE, UNSEEN_DRIVER, WINDOWS, windows_lacks

need_opengl()

if WINDOWS:
    from tests.windows_desktop import GameWindow


@pytest.fixture(autouse=True)
def video_ends():
    yield
    pygame.display.quit()


@pytest.fixture
def window(monkeypatch, now):
    monkeypatch.setenv("SDL_VIDEODRIVER", UNSEEN_DRIVER)
    monkeypatch.setenv("SDL_WINDOWS_DPI_SCALING", "0")
    window = Window((320, 180), now=lambda: now[0])
    window.poll()
    yield window
    window.close()


@pytest.mark.parametrize(
    ("driver", "found"),
    [
        pytest.param("", False, marks=windows_lacks("session without a desktop")),
        ("dummy", False),
        pytest.param("offscreen", True, marks=windows_lacks("offscreen driver in SDL")),
    ],
)
def test_an_invisible_display_counts_only_when_asked_for(monkeypatch, tmp_path, driver, found):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("SDL_VIDEODRIVER", driver)
    assert has_display() is found


def test_a_driver_without_gl_is_bad_input(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with pytest.raises(BadInput, match=r"OpenGL 3\.3.*--headless"):
        Window((320, 180))


def test_a_pygame_that_is_too_old_is_named_with_its_cure():
    code = "import pygame; pygame.version.vernum = 2, 1, 2; import game.desktop"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert "BadInput" in ran.stderr
    assert "pip install pygame-ce" in ran.stderr


def test_under_hidpi_the_size_is_in_pixels_and_the_pointer_lines_up(window, monkeypatch):
    monkeypatch.setattr(sdl, "drawable_size", lambda window: (640, 360))
    pygame.event.post(pygame.event.Event(pygame.MOUSEMOTION, pos=(240, 90)))
    assert window.size == (640, 360)
    assert window.poll() == [Pointer(0.75, 0.5, False)]


def test_a_desktop_that_refuses_fullscreen_costs_a_warning(window, monkeypatch, caplog):
    class Refusing:
        def set_fullscreen(self, desktop):
            raise pygame.error("not now")

    with monkeypatch.context() as patch:
        patch.setattr(window, "_window", Refusing())
        window.set_fullscreen(True)
    assert caplog.messages == ["Cannot switch fullscreen: not now"]


@pytest.mark.parametrize(("library", "hint"), [(sdl.library, "1"), (lambda: None, "0")])
def test_windows_is_asked_for_dense_pixels_only_if_they_can_be_counted(monkeypatch, library, hint):
    monkeypatch.setenv("SDL_VIDEODRIVER", UNSEEN_DRIVER)
    monkeypatch.delenv("SDL_WINDOWS_DPI_SCALING", raising=False)
    monkeypatch.setattr(sdl, "library", library)
    has_display()
    assert os.environ.pop("SDL_WINDOWS_DPI_SCALING") == hint


def test_a_window_of_no_height_is_not_visible_and_still_polls(window, monkeypatch):
    class Flat:
        size, position = (1280, 0), (0, 0)

    with monkeypatch.context() as patch:  # SDL lets only the desktop make such a window
        patch.setattr(window, "_window", Flat)
        patch.setattr(sdl, "library", lambda: None)
        pygame.event.post(pygame.event.Event(pygame.MOUSEMOTION, pos=(640, 0)))
        assert window.poll() == [Pointer(0.5, 0, False)]
        assert not window.visible
    assert window.visible


def test_without_sdls_own_calls_the_window_still_works(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", UNSEEN_DRIVER)
    monkeypatch.setattr(sdl, "library", lambda: None)
    window = Window((320, 180))
    window.set_vsync(True)
    assert (window.size, window.refresh_rate) == ((320, 180), None)
    assert window.controls.labels[Action.DASH] == "X"
    window.close()


@pytest.mark.parametrize(("reported", "rate"), [(0, None), (1, None), (59, 59), (144, 144)])
def test_the_refresh_rate_is_that_of_the_windows_monitor(window, monkeypatch, reported, rate):
    def get_mode(display, mode):
        mode._obj.refresh_rate = (60, reported)[display]

    monkeypatch.setattr(sdl.library(), "SDL_GetCurrentDisplayMode", get_mode)
    assert window.refresh_rate == 60
    monkeypatch.setattr(sdl.library(), "SDL_GetWindowDisplayIndex", lambda window: 1)
    assert window.refresh_rate == rate


@pytest.fixture
def gpu(monkeypatch):
    return GpuResets(monkeypatch.setattr)


def test_a_reset_of_the_gpu_is_noticed_until_the_context_is_replaced(gpu, window):
    assert not window.graphics_reset
    gpu.reset()
    assert [window.poll() or window.graphics_reset for _ in range(2)] == [True, True]
    window.replace_context()
    window.poll()
    assert not window.graphics_reset


def test_an_idle_pointer_hides_in_fullscreen_only_and_returns_when_it_moves(window, now):
    def shown_after(seconds, kind=None):
        now[0] += round(seconds * 1e9)
        pygame.event.clear()  # such as the motion that a change of size makes
        if kind:
            pygame.event.post(pygame.event.Event(kind, pos=(9, 9), button=1))
        window.poll()
        return pygame.mouse.get_visible()

    assert shown_after(60)
    window.set_fullscreen(True)
    assert shown_after(0, pygame.MOUSEMOTION) and shown_after(1.9)
    assert not shown_after(0.2)
    assert shown_after(0, pygame.MOUSEBUTTONDOWN) and shown_after(5)  # It is wiping the frost.
    assert shown_after(0, pygame.MOUSEBUTTONUP) and not shown_after(3)
    window.set_fullscreen(False)
    assert shown_after(0)


def test_a_window_that_the_desktop_makes_fullscreen_hides_its_pointer_and_keeps_its_size(
    window, now
):
    window._window.size = pygame.display.get_desktop_sizes()[0]
    window.poll()
    now[0] += 3 * 10**9
    pygame.event.clear()
    window.poll()
    assert window.placement.size == (320, 180)
    assert not pygame.mouse.get_visible()


def test_sdl_is_told_to_keep_the_green_button_of_macos_from_going_fullscreen():
    assert not sdl.library().SDL_GetHintBoolean(b"SDL_VIDEO_MAC_FULLSCREEN_SPACES", True)


def use_a_real_window():
    from game.render.gl import window_context

    assert hasattr(pygame, "IS_CE") == (sys.argv[1] == "pygame-ce")
    assert has_display()
    gpu = GpuResets()
    window = Window((400, 200))
    assert window_context().version_code >= 330
    assert not pygame.mixer.get_init()
    seen = []

    def xdotool(words):
        seen.clear()
        if WINDOWS:
            GameWindow(os.getpid()).xdotool(words)
            return
        search = ["search", "--class", "block-dash"] if "%1" in words else []
        subprocess.run(["xdotool", *search, *words.split()], check=True, timeout=10)

    def until(condition):
        deadline = time.monotonic() + 10
        while not condition():
            assert time.monotonic() < deadline, seen
            window.flip()
            seen.extend(window.poll())
            time.sleep(0.005)

    until(pygame.key.get_focused)
    xdotool("key space")
    until(lambda: Release(Action.JUMP) in seen)
    assert Press(Action.JUMP) in seen

    xdotool("windowsize %1 600 300")
    until(lambda: window.size == (600, 300))
    xdotool("mousemove --window %1 150 150 click 1")
    until(lambda: Lift(0) in seen)
    assert {Pointer(0.25, 0.5, True), Touch(0, 0.25, 0.5, 1)} <= set(seen)

    xdotool("keydown Right")
    until(lambda: Press(Action.RIGHT) in seen)
    xdotool("windowminimize %1")
    until(lambda: Notice.FOCUS_LOST in seen and not window.visible)
    assert seen.count(Release(Action.RIGHT)) == 1
    xdotool("keyup Right")
    xdotool("windowactivate %1")
    until(lambda: window.visible and pygame.key.get_focused())
    assert Press(Action.RIGHT) not in seen

    window.set_fullscreen(True)
    until(lambda: window.size == tuple(SCREEN_SIZE))
    window.set_fullscreen(False)
    until(lambda: window.size == (600, 300))

    for _ in range(2):
        assert not window.graphics_reset
        gpu.reset()
        until(lambda: window.graphics_reset)
        old = [window_context().buffer(reserve=4) for _ in range(2)][-1]
        window.replace_context()
        ctx = window_context()
        assert ctx.buffer(reserve=4).glo < old.glo  # A new context numbers its objects afresh.
        ctx.screen.clear()
        window.flip()
        assert ctx.error == "GL_NO_ERROR"

    xdotool("key alt+F4")
    until(lambda: Notice.QUIT in seen)
    assert seen.count(Notice.QUIT) == 1
    window.close()


def test_a_real_window_follows_the_keyboard_the_mouse_and_the_desktop(each_pygame, xvfb):
    # In a process of its own: Xlib ends any process whose server goes away.
    env = xvfb | {"PYTHONPATH": os.pathsep.join([xvfb.get("PYTHONPATH", "."), *sys.path])}
    command = [sys.executable, __file__, each_pygame]
    ran = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert ran.returncode == 0, ran.stderr


if __name__ == "__main__":
    use_a_real_window()
