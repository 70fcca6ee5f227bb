"""Testing a game on fake time: no window, no sleeping, and the same answer at any frame rate.

    python -m examples.fake_time

pytest runs it too.
"""

from dashclock import Clock, FakeTime


def play(fps: int) -> tuple[int, float]:
    """Two seconds of a runner in slow motion who hits something on the sixth step."""
    time = FakeTime()
    clock = Clock(fixed_step_us=10_000, now=time)
    x = 0

    def step() -> None:
        nonlocal x
        x += 5
        if x == 30:
            clock.hitstop(0.08)

    clock.tick(step)  # the first tick starts the clock
    clock.slow_motion(0.3, seconds=1.5)
    for _ in range(2 * fps):
        time.advance(1 / fps)
        clock.tick(step)
    return x, clock.world_time


def test_the_frame_rate_does_not_change_the_game() -> None:
    for fps in 24, 30, 60, 144, 240:
        x, world_time = play(fps)
        print(f"{fps:3} fps: x = {x}, world time = {world_time} s")
        # 1.42 s at 0.3x, 0.08 s frozen and 0.5 s at full speed. Exact, so == is safe.
        assert (x, world_time) == (460, 0.926)


if __name__ == "__main__":
    test_the_frame_rate_does_not_change_the_game()
