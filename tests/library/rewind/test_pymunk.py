"""pymunk is built in: bodies, shapes, joints and what a space holds all go back."""

import math
from types import SimpleNamespace

import pytest

from tests.library.rewind.rig import Rig
from tests.needs import need_package

need_package("pymunk")

import pymunk


def ball(space, x, y=0):
    body = pymunk.Body()
    body.position = x, y
    shape = pymunk.Circle(body, 1)
    shape.mass = 2
    space.add(body, shape)
    return body


def scenery(space):
    return list(space.shapes)[:2]


def state(space):
    bodies = [
        (b.body_type, b.mass, b.moment, b.position, b.velocity, b.angle) for b in space.bodies
    ]
    shapes = [(s.radius, s.friction, s.cache_bb(), vars(s).get("colour")) for s in space.shapes]
    return bodies, shapes, [joint.max_force for joint in space.constraints], space.gravity


EVENTS = {
    "a joint": lambda space, a, b: space.add(pymunk.PinJoint(a, b)),
    "a new body": lambda space, a, b: ball(space, 30),
    "a removal": lambda space, a, b: space.remove(a, *a.shapes),
    "kinematic": lambda space, a, b: setattr(a, "body_type", pymunk.Body.KINEMATIC),
    "static": lambda space, a, b: setattr(a, "body_type", pymunk.Body.STATIC),
    "gravity": lambda space, a, b: setattr(space, "gravity", (5, 0)),
    "friction": lambda space, a, b: setattr(*a.shapes, "friction", 0.5),
    "a radius": lambda space, a, b: next(iter(a.shapes)).unsafe_set_radius(2),
    "velocity_func": lambda space, a, b: setattr(a, "velocity_func", lambda *_: None),
    "ends": lambda space, a, b: scenery(space)[0].unsafe_set_endpoints((0, 900), (9, 950)),
    "corners": lambda space, a, b: scenery(space)[1].unsafe_set_vertices(
        [(0, 990), (9, 990), (0, 999)]
    ),
    "an attribute": lambda space, a, b: setattr(*a.shapes, "colour", "red"),
}


@pytest.mark.parametrize("name", EVENTS)
def test_it_goes_back_and_plays_the_same_again(name):
    def step():
        if rig.clock.steps == 45:
            EVENTS[name](space, a, b)
        space.step(0.01)

    space = pymunk.Space()
    space.gravity = 0, 100
    space.add(pymunk.Segment(space.static_body, (0, 900), (9, 900), 1))
    space.add(pymunk.Poly(space.static_body, [(0, 800), (9, 800), (0, 809)]))
    a, b = ball(space, 0), ball(space, 10)
    a.angular_velocity, b.velocity, b.moment = 3, (4, 0), math.inf
    rig = Rig(step=step)
    first = [(rig.play(0.01), state(space))[1] for _ in range(60)]
    assert [(rig.back(0.01), state(space))[1] for _ in range(30)] == first[29:59][::-1]
    assert [(rig.play(0.01), state(space))[1] for _ in range(30)] == first[30:]


@pytest.mark.parametrize("added_in", [0, 4])
def test_a_collision_handler_and_its_work_go_back_and_a_rewind_calls_none(added_in):
    def count(name):
        return lambda *_: setattr(counts, name, getattr(counts, name) + 1) or True

    def add_handler():
        if hasattr(space, "on_collision"):
            space.on_collision(begin=count("begun"), separate=count("parted"))
        else:
            handler = space.add_default_collision_handler()
            handler.begin, handler.separate = count("begun"), count("parted")

    def step():
        if rig.clock.steps == added_in:
            add_handler()
        if rig.clock.steps == 5:
            ball(space, 1.5)
        space.step(0.01)

    space, counts = pymunk.Space(), SimpleNamespace(begun=0, parted=0)
    added_in or add_handler()
    ball(space, 0)
    rig = Rig(step=step)
    rig.play(0.06)
    assert vars(counts) == {"begun": 1, "parted": 0}
    rig.back(0.04)
    assert (vars(counts), len(space.bodies)) == ({"begun": 0, "parted": 0}, 1)
    ball(space, 1)
    space.step(0.01)
    assert counts.begun == (added_in == 0)


def test_a_custom_save_and_load_still_take_the_place_of_ours():
    def load_body(body, saved):
        body.position, body.velocity = saved

    def load_space(space, members):
        space.remove(*space.shapes, *space.bodies)
        space.add(*members)

    space = pymunk.Space()
    space.gravity = 0, 100
    body = ball(space, 0)
    custom = {
        pymunk.Body: (lambda body: (body.position, body.velocity), load_body),
        pymunk.Space: (lambda space: (*space.bodies, *space.shapes), load_space),
    }
    rig = Rig(space, step=lambda: space.step(0.01), ignore=[pymunk.Shape], custom=custom)
    heights = [(rig.play(0.01, backwards=n > 4), body.position.y)[1] for n in range(8)]
    assert heights[5:] == heights[3:0:-1] != heights[1:4]
