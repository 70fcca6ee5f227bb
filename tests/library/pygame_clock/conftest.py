from tests.library.pygame_clock.rig import clock, hands, pad, run, time, window  # noqa: F401
