"""Avatars that other programs made."""

import numpy as np
import pytest

from puppet.mpeg4 import AU_PER_DEGREE, VISEMES, fap_vector
from puppet.mpeg4.lips import mouth
from puppet.rigging.opening import open_avatar
from tests.helpers import DATA, render, run_puppet

FACES = {
    "brunette-t.glb": "",
    "valid_hispanic_f_2_casual.glb": "",
    "godette.vrm": "raise its brows",
    "cool_loops.vrm": "wink, look around, smile or raise its brows",
    "ict_generic_neutral_mesh.obj": "show all its colours",
    "lee_perry_smith.glb": "blink",
}


@pytest.fixture
def avatars(shared, opengl):
    return shared / "data/avatars"


@pytest.mark.parametrize(("name", "lack"), FACES.items())
def test_each_face_blinks_talks_and_turns_as_far_as_it_can(avatars, name, lack):
    avatar = open_avatar(avatars / name)
    assert (avatar.lacks[0].partition(":")[0] if avatar.lacks else "") == lack
    turn = fap_vector({"head_yaw": 25 * AU_PER_DEGREE})
    blink = fap_vector({"close_t_?_eyelid": 1024})
    rest, *posed = np.array(
        render(
            avatar, [mouth(), blink, VISEMES["aa"], turn, turn + blink + VISEMES["aa"]], (500, 500)
        ),
        int,
    )
    eyes, lips, turned = (np.argwhere(abs(p - rest).max(axis=2) > 25) for p in posed[:3])
    assert len(lips) > 40 and len(turned) > 3000
    assert abs(lips[:, 1].mean() - 250) < 25
    assert (
        len(eyes) > 40 and eyes[:, 0].mean() < lips[:, 0].mean()
        if lack != "blink"
        else not len(eyes)
    )
    # A turn to its own left carries the face to the picture's right.
    assert np.argwhere(abs(posed[3] - posed[2]).max(axis=2) > 25)[:, 1].mean() > 255


@pytest.mark.parametrize(
    "name", ["cryptovoxels.vrm", "vrm1_debug_robot.vrm", "vrm1_mtoon_uv_animation.vrm"]
)
def test_a_faceless_one_is_drawn_and_says_what_it_lacks(avatars, name, tmp_path):
    done = run_puppet(
        "export", DATA / "clip-format-1.json", "-o", tmp_path / "a.png", "--avatar", avatars / name
    )
    assert done.returncode == 0
    assert done.stderr.startswith(f"puppet: {name} cannot talk, blink")
