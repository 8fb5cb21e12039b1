"""When the tracker looks for a face while there is none."""

import numpy as np

from puppet.vision.search import Search

RATE = 30


def rooms(count):
    return np.random.default_rng(0).integers(0, 256, (count, 30, 40, 3), np.uint8)


def searches(pictures):
    search = Search()
    return np.array([len(search.views(rgb, n / RATE)) for n, rgb in enumerate(pictures)])


def test_a_picture_that_never_stops_changing_is_not_searched_on_every_frame():
    views = searches(rooms(4 * RATE))[RATE:]
    assert views.mean() < 0.45
    assert np.diff(np.flatnonzero(views)).max() <= 4


def test_a_still_room_is_searched_seldom_and_a_cut_at_once():
    before, after = rooms(2)
    for cut_at in range(3 * RATE, 3 * RATE + 12):
        views = searches([before] * cut_at + [after])
        assert 0 < views[RATE:-1].mean() < 0.2
        assert views[-1]


def test_a_face_that_has_just_gone_is_looked_for_eagerly():
    assert np.diff(np.flatnonzero(searches(rooms(10)))).max() <= 2
