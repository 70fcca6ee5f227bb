import numpy as np
import pytest

from game.render.frost.regions import parts


@pytest.mark.parametrize("reach", [0, 0.1, 0.3, 0.5, 1.2])
@pytest.mark.parametrize("share_wiped", [0, 0.03, 0.1, 1])
def test_each_pixel_is_drawn_once_and_never_by_too_simple_a_shader(reach, share_wiped):
    width, height, tile = 101, 57, 10
    wiped = np.random.default_rng(2).random((6, 11)) < share_wiped
    boxes = parts((width, height), reach, wiped, (tile, tile))
    drawn = {part: np.zeros((height, width), int) for part in boxes}
    for part in boxes:
        for left, bottom, right, top in boxes[part]:
            drawn[part][bottom:top, left:right] += 1
    y, x = np.indices((height, width))
    iced = np.min([x, y, width - 1 - x, height - 1 - y], axis=0) < reach * height
    assert (sum(drawn.values()) == 1).all()
    assert (drawn["BARE"] == ~iced).all()
    assert not drawn["ICED"][wiped[y // tile, x // tile]].any()
    assert drawn["WIPED"].any() <= wiped.any()
    assert sum(map(len, boxes.values())) <= 13
