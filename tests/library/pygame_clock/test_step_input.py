"""Each press reaches exactly one step. test_pygame_clock.py runs these with real keys too."""

import random

import pygame
import pytest
from pygame import K_LEFT, K_SPACE, KEYDOWN, KEYUP, MOUSEBUTTONDOWN, MOUSEBUTTONUP, K_n, K_p
from pygame.event import Event

from tests.library.pygame_clock.rig import CLICK, HANDS

not_posted = pytest.mark.parametrize("hands", HANDS[-1:], indirect=True)


class Watcher:
    """A step that notes what it sees of one key or of the click, in every way that a game might."""

    def __init__(self, clock, control):
        self.clock = clock
        self.control = control
        self.held = ""  # for each step, X if it is down
        self.heard = ""  # for each event, v if it went down and ^ if it went up

    def __call__(self):
        clock, control = self.clock, self.control
        if control == CLICK:
            down = clock.get_mouse_pressed()[0]
            events = clock.events([MOUSEBUTTONDOWN, MOUSEBUTTONUP])
        else:
            down = clock.get_pressed()[control]
            events = [event for event in clock.events([KEYDOWN, KEYUP]) if event.key == control]
        heard = "".join("v" if e.type in (KEYDOWN, MOUSEBUTTONDOWN) else "^" for e in events)
        if control != CLICK:
            assert clock.get_just_pressed()[control] == (heard == "v")
            assert clock.get_just_released()[control] == (heard == "^")
        self.held += "X" if down else "."
        self.heard += heard

    @property
    def seen(self):
        return self.held, self.heard


@pytest.fixture(params=[K_SPACE, CLICK], ids=["key", "click"])
def watcher(request, clock):
    return Watcher(clock, request.param)


@pytest.mark.parametrize("cached_in", ["the step", "the event loop"])
def test_a_tap_in_a_hitstop_does_not_stick_in_cached_keys(clock, run, hands, cached_in):
    keys, seen = [clock.get_pressed()], []

    def cache(event):
        if event.type in (KEYDOWN, KEYUP):
            keys.append(clock.get_pressed())

    def step():
        for event in clock.events() if cached_in == "the step" else []:
            cache(event)
        seen.append(keys[-1][K_LEFT])

    if cached_in == "the event loop":
        hands.handle = lambda event: (clock.handle(event), cache(event))
    clock.hitstop(0.08)
    hands.down(K_LEFT), run(0.05, step), hands.up(K_LEFT), run(0.06, step)
    assert seen == [True, False, False]


@pytest.mark.parametrize(
    ("fps", "scale", "hitstop"), [(144, 1, 0), (30, 1, 0), (144, 0.3, 0), (60, 1, 0.08)]
)
def test_twenty_presses_are_twenty(clock, run, hands, watcher, fps, scale, hitstop):
    clock.time_scale = scale
    for _ in range(20):
        clock.hitstop(hitstop)
        hands.down(watcher.control), run(1 / fps, watcher), hands.up(watcher.control)
        for _ in range(fps // 10):
            run(1 / fps, watcher)
    run(0.1, watcher)
    assert (watcher.held.count("X."), watcher.heard) == (20, "v^" * 20)


def test_a_key_released_and_pressed_again_in_a_hitstop_is_two_presses(clock, run, hands, watcher):
    hands.down(watcher.control), run(0.02, watcher)
    clock.hitstop(0.08)
    hands.up(watcher.control), run(0.04, watcher), hands.down(watcher.control), run(0.07, watcher)
    assert watcher.seen == ("XX.XX", "v^v")


def test_a_click_in_a_hitstop_is_seen_once_and_where_it_was_made(clock, run, hands):
    clicks = []
    clock.hitstop(0.08)
    hands.move(30, 40), hands.tap(CLICK), hands.move(200, 100)
    run(0.2, lambda: clock.get_mouse_pressed()[0] and clicks.append(clock.get_mouse_pos()))
    assert (clicks, clock.get_mouse_pressed(5)) == ([(30, 40)], (False,) * 5)


@pytest.mark.parametrize(
    ("hands", "menu_calls_handle"),
    [*((kind, True) for kind in HANDS), (HANDS[-1], False)],
    indirect=["hands"],
)
def test_the_press_that_chooses_resume_is_not_for_the_game_but_a_held_arrow_is(
    clock, run, hands, watcher, menu_calls_handle
):
    arrow = Watcher(clock, K_LEFT)
    hands.down(K_LEFT), run(0.01, arrow)
    clock.pause()
    hands.handle = clock.handle if menu_calls_handle else lambda event: None
    hands.down(watcher.control)
    hands.handle = clock.handle
    clock.resume()
    assert not clock.get_pressed()[K_SPACE] and not clock.get_mouse_pressed()[0]
    run(0.15, lambda: (watcher(), arrow()))
    hands.up(watcher.control), run(0.01, watcher), hands.down(watcher.control), run(0.01, watcher)
    assert (watcher.seen, arrow.seen) == (("." * 16 + "X", "v"), ("X" * 16, "v"))


def test_an_arrow_held_ready_before_resume_steers(clock, run, hands):
    arrow = Watcher(clock, K_LEFT)
    clock.pause()
    hands.down(K_LEFT), run(0.2), hands.down(K_p)
    clock.resume()
    run(0.02, arrow)
    assert arrow.seen == ("XX", "v")


def test_the_step_hears_of_a_release_in_a_pause_but_of_no_tap(clock, run, hands, watcher):
    hands.down(watcher.control), run(0.01, watcher)
    clock.pause()
    hands.up(watcher.control), hands.tap(watcher.control), run(1, watcher)
    clock.resume()
    run(0.03, watcher)
    assert watcher.seen == ("X...", "v^")


@not_posted
@pytest.mark.parametrize("comes_later", [True, False])
def test_a_release_that_went_elsewhere_is_heard_once(clock, run, hands, watcher, comes_later):
    elsewhere = []
    hands.down(watcher.control), run(0.01, watcher)
    hands.handle = elsewhere.append
    hands.up(watcher.control), run(0.01, watcher)
    for event in elsewhere if comes_later else []:
        clock.handle(event)
    hands.handle = clock.handle
    run(0.01, watcher), hands.tap(watcher.control), run(0.02, watcher)
    assert watcher.seen == ("X..X.", "v^v^")


@not_posted
def test_a_held_key_is_seen_without_handle(clock, run, hands, watcher):
    hands.handle = lambda event: None
    hands.down(watcher.control), run(0.02, watcher), hands.up(watcher.control), run(0.01, watcher)
    assert watcher.held == "XX."


def test_a_frame_advance_sees_a_tap_made_in_the_pause(clock, hands, watcher):
    clock.pause()
    for number in range(7):
        if number == 4:
            hands.tap(watcher.control)
        hands.tap(K_n)
        clock.step_once(watcher)
    assert watcher.seen == ("....X..", "v^")


def test_a_tap_just_before_a_pause_is_seen_after_it(clock, run, hands, watcher):
    hands.tap(watcher.control)
    clock.pause(), run(1), clock.resume(), run(0.03, watcher)
    assert watcher.seen == ("X..", "v^")


def test_a_restart_drops_the_taps_made_on_a_frozen_game_over_screen(clock, run, hands, watcher):
    clock.slow_motion(0, None)
    hands.tap(watcher.control), hands.tap(watcher.control), run(1)
    clock.cancel_all()
    run(0.02, watcher), hands.tap(watcher.control)
    clock.cancel_all()
    run(0.02, watcher)
    assert watcher.seen == ("..X.", "v^")


def test_the_keys_read_like_pygames(clock, run, hands):
    assert not any(clock.get_pressed())
    hands.tap(K_LEFT)
    keys = clock.get_pressed()
    run(0.02)
    assert (len(keys), len(list(keys)), keys[K_LEFT], keys[K_n]) == (512, 512, True, False)
    assert [code for code, down in enumerate(keys) if down] == [pygame.KSCAN_LEFT]
    assert not any(clock.get_pressed()) and not any(clock.get_just_pressed())


def test_a_repeat_is_an_event_but_no_press(clock, run):
    seen = []
    for _ in range(3):
        clock.handle(Event(KEYDOWN, key=K_LEFT))
        run(0.01, lambda: seen.append((len(clock.events()), clock.get_just_pressed()[K_LEFT])))
    assert seen == [(1, True), (1, False), (1, False)]


@not_posted
def test_taps_within_one_frame_do_not_stick_in_a_game_that_blocks_keyup(clock, run, hands):
    frame, held, heard = [], [], []

    def step():
        held.append(clock.get_pressed()[K_SPACE])
        heard.extend(event.type for event in clock.events([KEYDOWN, KEYUP]))

    hands.handle = frame.append
    hands.tap(K_SPACE)
    pygame.event.set_blocked(KEYUP)
    clock.hitstop(0.08)
    for _ in range(2):
        clock.handle(next(event for event in frame if event.type == KEYDOWN))
        run(0.04, step)
    run(0.05, step)
    pygame.event.set_allowed(KEYUP)
    assert (held, heard) == ([True, False, True, False, False], [KEYDOWN] * 2)


def test_the_key_that_ends_a_pause_types_nothing(clock, run, hands):
    typed = []

    def type_key(key, then=list):
        hands.down(key), then()
        if hands.kind != "real":
            pygame.event.post(Event(pygame.TEXTINPUT, text=chr(key)))
        text = pygame.event.wait(20_000)
        assert text.type == pygame.TEXTINPUT
        clock.handle(text)

    clock.pause()
    type_key(K_p, then=clock.resume)
    clock.handle(Event(pygame.TEXTINPUT, text="p"))  # It is still held, and repeats.
    type_key(K_n), hands.up(K_n), hands.up(K_p), type_key(K_p)
    run(0.05, lambda: typed.extend(event.text for event in clock.events(pygame.TEXTINPUT)))
    assert typed == ["n", "p"]


def test_shift_is_down_for_the_tap_that_it_was_held_for(clock, run, hands):
    shifted = []

    def step():
        if clock.get_just_pressed()[K_n]:
            shifted.append(bool(clock.get_mods() & pygame.KMOD_SHIFT))

    clock.hitstop(0.08)
    hands.down(pygame.K_LSHIFT), hands.tap(K_n), hands.up(pygame.K_LSHIFT), hands.tap(K_n)
    run(0.2, step)
    assert shifted == [True, False]


def presses_and_releases():
    """One for each kind of button."""
    for name, attributes in [
        ("KEY", {"key": K_n}),
        ("MOUSEBUTTON", {"button": 3}),
        ("JOYBUTTON", {"instance_id": 0, "button": 3}),
        ("JOYBUTTON", {"instance_id": 1, "button": 3}),
        ("CONTROLLERBUTTON", {"instance_id": 0, "button": 3}),
        ("FINGER", {"touch_id": 0, "finger_id": 3}),
    ]:
        yield [Event(getattr(pygame, name + way), dict(attributes)) for way in ("DOWN", "UP")]
    yield [Event(pygame.JOYHATMOTION, instance_id=0, hat=0, value=(x, 0)) for x in (1, 0)]


@pytest.mark.parametrize("seed", range(5))
def test_every_event_reaches_one_step_in_order_and_no_button_changes_twice_there(clock, run, seed):
    chance, buttons = random.Random(seed), list(presses_and_releases())
    others = [pygame.MOUSEMOTION, pygame.MOUSEWHEEL, pygame.TEXTINPUT, pygame.USEREVENT]
    sent, seen = [], []

    def step():
        events = clock.events()
        assert events == clock.events()
        assert all(sum(event in pair for event in events) <= 1 for pair in buttons)
        seen.extend(events)

    for number in range(500):
        pair = chance.choice(buttons)
        sent += [pair[0], Event(chance.choice(others), number=number)]
        pair.reverse()
        for event in *sent[-2:], Event(pygame.QUIT), Event(pygame.WINDOWMOVED):
            clock.handle(event)
        clock.hitstop(chance.choice([0] * 20 + [0.08]))
        run(chance.choice([0, 0.001, 0.007, 0.033]), step)
    run(1, step)
    assert (seen, clock.events()) == (sent, [])


@pytest.mark.parametrize("pair", [*presses_and_releases()], ids=lambda pair: str(pair[0].type))
def test_no_kind_of_button_sticks_in_a_pause_or_leaks_out_of_it(clock, run, pair):
    press, release = pair
    stick = [Event(pygame.JOYAXISMOTION, instance_id=0, axis=0, value=x) for x in (1, 0.5, 0)]
    own, seen = Event(pygame.USEREVENT), []
    clock.handle(press)
    clock.pause()
    for event in release, *stick, own, Event(pygame.TEXTINPUT), press, release, press:
        clock.handle(event)
    clock.resume()
    clock.handle(release)
    run(0.1, lambda: seen.extend(clock.events()))
    assert seen == [press, release, stick[-1], own]


def test_events_that_a_step_does_not_read_are_gone(clock, run, hands, watcher):
    hands.tap(watcher.control), run(0.02), run(0.02, watcher)
    assert watcher.seen == ("..", "")


@pytest.mark.parametrize("stop", ["pause", "freeze"])
def test_events_do_not_pile_up_while_no_step_comes_and_nothing_sticks(clock, run, stop):
    arrow, seen = Watcher(clock, K_LEFT), []
    clock.handle(Event(KEYDOWN, key=K_LEFT)), run(0.01, arrow)
    clock.pause() if stop == "pause" else None
    clock.handle(Event(KEYUP, key=K_LEFT))
    for _ in range(5_000):
        for kind in KEYDOWN, KEYUP, pygame.USEREVENT, pygame.MOUSEMOTION:
            clock.handle(Event(kind, key=K_n))
    clock.resume()
    for _ in range(12):
        run(1, lambda: (arrow(), seen.extend(clock.events())))
    assert len(seen) <= 1_000
    assert (arrow.held[:3], arrow.heard, any(clock.get_pressed())) == ("X..", "v^", False)


def test_a_fast_mouse_does_not_crowd_out_a_tap(clock, run, hands, watcher):
    hands.tap(watcher.control)
    for x in range(5_000):
        clock.handle(Event(pygame.MOUSEMOTION, pos=(x, 0)))
    run(0.03, watcher)
    assert watcher.seen == ("X..", "v^")


@pytest.mark.parametrize(("scale", "held"), [(0.5, "X.X...."), (1, "X.X" + "." * 11)])
def test_a_frozen_child_loses_no_press_and_its_parent_has_them_too(
    clock, run, hands, watcher, scale, held
):
    hero = clock.child()
    hero.time_scale = scale
    heros = Watcher(hero, watcher.control)

    def step():
        watcher()
        hero.tick(heros), hero.tick(heros)

    hero.hitstop(0.06)
    hands.tap(watcher.control), hands.tap(watcher.control), run(0.2, step)
    assert (heros.seen, watcher.seen) == ((held, "v^v^"), ("X.X" + "." * 17, "v^v^"))


def test_a_child_sees_what_its_parent_sees_held_and_not_the_menus_press(clock, run, hands, watcher):
    hands.down(K_LEFT), run(0.01)
    hero = clock.child()
    arrow, fire = Watcher(hero, K_LEFT), Watcher(hero, watcher.control)
    clock.pause(), hands.down(watcher.control), clock.resume()
    run(0.02, lambda: hero.tick(lambda: (arrow(), fire())))
    assert (arrow.held, fire.seen) == ("XX", ("..", ""))
    with pytest.raises(RuntimeError, match="parent's handle"):
        hero.handle(Event(KEYDOWN, key=K_n))
