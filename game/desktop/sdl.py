"""The few SDL calls that pygame does not wrap, each with a fallback."""

import ctypes
from collections.abc import Callable

import pygame

from dashclock.sdl import hushed as hushed
from dashclock.sdl import library as library

WINDOW_FULLSCREEN = 0x1
WINDOW_MINIMISED = 0x40
WINDOW_MAXIMISED = 0x80
GL_CONTEXT_RESET_NOTIFICATION = 25


class _DisplayMode(ctypes.Structure):
    _fields_ = (
        ("format", ctypes.c_uint32),
        ("width", ctypes.c_int),
        ("height", ctypes.c_int),
        ("refresh_rate", ctypes.c_int),
        ("driver_data", ctypes.c_void_p),
    )


def _handle(window: "pygame.Window") -> ctypes.c_void_p:
    sdl = library()
    return ctypes.c_void_p(sdl.SDL_GetWindowFromID(window.id) if sdl else None)


def drawable_size(window: "pygame.Window") -> tuple[int, int]:
    """The window's size in pixels. pygame gives it in points, which are larger under HiDPI."""
    if (sdl := library()) is None:
        return window.size
    width, height = ctypes.c_int(), ctypes.c_int()
    sdl.SDL_GL_GetDrawableSize(_handle(window), ctypes.byref(width), ctypes.byref(height))
    return width.value, height.value


def window_flags(window: "pygame.Window") -> int:
    sdl = library()
    return int(sdl.SDL_GetWindowFlags(_handle(window))) if sdl else 0


def refresh_rate(window: "pygame.Window") -> int:
    """The rate in Hz of the window's monitor, or 0."""
    return int(_display_mode(window).refresh_rate)


def screen_size(window: "pygame.Window") -> tuple[int, int]:
    """The size in points of the window's monitor, or (0, 0)."""
    mode = _display_mode(window)
    return mode.width, mode.height


def _display_mode(window: "pygame.Window") -> _DisplayMode:
    """That of the monitor that shows most of the window."""
    mode = _DisplayMode()
    if sdl := library():
        display = sdl.SDL_GetWindowDisplayIndex(_handle(window))
        sdl.SDL_GetCurrentDisplayMode(display, ctypes.byref(mode))
    return mode


def usable_areas() -> list[pygame.Rect]:
    """Each screen without its task bar, dock or menu bar, in points. The main one is first."""
    areas = []
    bounds = (ctypes.c_int * 4)()
    if sdl := library():
        for display in range(sdl.SDL_GetNumVideoDisplays()):
            if sdl.SDL_GetDisplayUsableBounds(display, bounds) == 0 and all(bounds[2:]):
                areas.append(pygame.Rect(*bounds))
    return areas or [pygame.Rect((0, 0), pygame.display.get_desktop_sizes()[0])]


def create_context(window: "pygame.Window") -> int | None:
    """Make a new GL context for the window, make it current, and return its address."""
    if (sdl := library()) is None:
        return None
    if not (context := sdl.SDL_GL_CreateContext(_handle(window))):
        raise pygame.error(pygame.get_error())
    return int(context)


def make_current(window: "pygame.Window", context: int | None) -> None:
    if context and (sdl := library()):
        sdl.SDL_GL_MakeCurrent(_handle(window), ctypes.c_void_p(context))


def delete_context(context: int | None) -> None:
    if context and (sdl := library()):
        sdl.SDL_GL_DeleteContext(ctypes.c_void_p(context))


def reset_status_function() -> Callable[[], int]:
    """The current context's `glGetGraphicsResetStatus`, which gives 0 until the GPU is reset."""
    sdl = library()
    if sdl and sdl.SDL_GL_ExtensionSupported(b"GL_ARB_robustness"):
        address = sdl.SDL_GL_GetProcAddress(b"glGetGraphicsResetStatusARB")
        return ctypes.CFUNCTYPE(ctypes.c_uint)(address)
    return lambda: 0


def gamepad_type(index: int) -> int:
    """SDL's `SDL_GameControllerType` for a device, or 0 if it is unknown."""
    sdl = library()
    return int(sdl.SDL_GameControllerTypeForIndex(index)) if sdl else 0


def set_swap_interval(frames: int) -> None:
    if sdl := library():
        sdl.SDL_GL_SetSwapInterval(frames)


def layout_key(scancode: int) -> int:
    """The key code that the user's layout puts at that position, or 0."""
    sdl = library()
    return int(sdl.SDL_GetKeyFromScancode(scancode)) if sdl else 0
