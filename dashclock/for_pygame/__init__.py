"""`PygameClock`, in pygame_clock.py, and its parts: input, event timers, drawing and the mixer."""
