"""Work the lab as a person does, by its keys and by the mouse."""

import pytest

from game.actions import Lift, Pointer, Touch


class Hand:
    def __init__(self, rig):
        self.rig, self.lab = rig, rig.app.lab
        rig.tap("lab")

    def row(self, label):
        return next(row for row in self.lab.controls.rows if row.label == label)

    def use(self, label, times=1):
        for _ in self.lab.controls.rows:
            if self.lab.controls.selected is not self.row(label):
                self.rig.tap("down")
        assert self.lab.controls.selected is self.row(label)
        self.rig.tap(*["confirm"] * times)

    def place(self, label, along):
        canvas = self.lab.canvas()
        box = self.lab.controls.box_of(self.row(label), self.lab.layout().controls)
        return (box[0] + along * box[2]) / canvas.width, (box[1] + box[3] / 2) / canvas.height

    def drag(self, *places):
        """The events that the mouse sends, for menus and for the glass."""
        for place in places:
            self.rig.send(Pointer(*place, True), Touch(0, *place, 1.0))
            self.rig.run(0.05)
        self.rig.send(Pointer(*places[-1], False), Lift(0))


@pytest.fixture
def lab(play):
    """Start a game with the lab open. It gives the game, and a hand on the lab."""

    def start(**options):
        rig = play(**options)
        return rig, Hand(rig)

    return start
