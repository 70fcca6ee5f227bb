from tests.library.pygame_clock.rig import clock, hands, run, time, window  # noqa: F401
