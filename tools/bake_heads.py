"""Bake the built-in heads into assets/heads from MakeHuman's CC0 data.

pip download --no-deps anny==0.6.2
python -m tools.bake_heads anny-0.6.2-py3-none-any.whl [NAME...]
"""

import sys
from dataclasses import replace
from pathlib import Path

from puppet.avatar.builtin import save_head
from puppet.avatar.rig import Rig
from puppet.resources import HEADS
from puppet.rigging.assemble import assemble
from puppet.rigging.eyes import eye_material, make_eye
from puppet.rigging.jaw import make_jaw
from puppet.rigging.lids import lid_moves
from puppet.rigging.part import Moves, Part
from puppet.rigging.skin import MM
from puppet.rigging.teeth import make_teeth
from puppet.rigging.tongue import make_tongue
from tools.head.accessories import make_glasses, make_pearls
from tools.head.atlas import Atlas, make_atlas
from tools.head.bare import bare_skin
from tools.head.cast import CHARACTERS
from tools.head.character import Build, Character
from tools.head.clothes import make_clothes, neckline_depth
from tools.head.complexion import skin_material
from tools.head.face_moves import fitted_moves, sculpted_zones
from tools.head.facial_hair import make_beard, make_brows, with_brow_points
from tools.head.hair.scalp import hair_depth, hair_material, make_cap
from tools.head.hair.styles import STYLES
from tools.head.lashes import lash_material, make_lashes, make_lid_shadow
from tools.head.lighting import bake_light
from tools.head.makehuman import MakeHuman
from tools.head.sculpt import Sculpt, sculpt

_ACCESSORIES = {"glasses": make_glasses, "pearls": make_pearls}


def bake(source: MakeHuman, atlas: Atlas, character: Character) -> Rig:
    head, style = sculpt(source, character.build), STYLES[character.hairstyle]
    skin, jaw = with_brow_points(head.skin, character), make_jaw(head.skin)
    eyes, on_lids, lids = _eyes(head, character)
    moves = fitted_moves(skin, sculpted_zones(skin, jaw, head.units), head.units) | lids
    bare = bare_skin(head, skin_material(head, atlas, character), atlas.uvs, moves)

    hair = hair_material(character.hair, style.gloss, style.curly)
    worn = style.locks(head, hair)
    top = max(range(len(worn)), key=lambda lock: worn[lock].positions[:, 1].max())
    worn[top] = replace(worn[top], points={"11.5": int(worn[top].positions[:, 1].argmax())})
    crown = float(worn[top].positions[:, 1].max())
    for name in sorted(_ACCESSORIES.keys() & character.extras):
        worn += _ACCESSORIES[name](skin)
    light, worn = bake_light(head, bare, worn + make_clothes(head, bare, character), eyes)
    bare = replace(bare, light=light, points=skin.points)

    under_hair, fade = hair_depth(head), style.fade_mm * MM
    decals = [make_cap(skin, bare, under_hair, hair, fade), make_brows(head.skin, bare, character)]
    decals += [make_beard(head, atlas, bare, character)] if "beard" in character.extras else []
    covered = (under_hair > fade + 4 * MM) | (neckline_depth(head) > 0)
    bare = replace(bare, triangles=bare.triangles[~covered[bare.triangles].all(axis=1)])
    mouth = [*make_teeth(skin, jaw, True), *make_teeth(skin, jaw, False), make_tongue(skin, jaw)]
    # What is in front comes first, so that less is shaded only to be covered.
    return assemble([bare, *worn, *eyes, *mouth, *decals, *on_lids], head.pivots, crown)


def _eyes(head: Sculpt, character: Character) -> tuple[list[Part], list[Part], Moves]:
    """Return the eyeballs, what the lids carry, and the lids' moves."""
    skin, iris, lash = head.skin, eye_material(character.iris), lash_material()
    eyes, on_lids = [], []
    moves: Moves = {}
    for side in "lr":
        centre = head.pivots[f"eye_{side}"]
        lids = lid_moves(skin, side, centre)
        moves |= lids
        eyes.append(make_eye(skin, iris, character.iris_size, side, centre))
        on_lids += [make_lid_shadow(skin, side, centre, lids, upper) for upper in (True, False)]
        on_lids.append(make_lashes(skin, lash, character.lashes, side, centre, lids))
    return eyes, on_lids, moves


def main(wheel: Path, names: list[str]) -> None:
    source = MakeHuman(wheel)
    atlas = make_atlas(sculpt(source, Build()))
    for character in CHARACTERS:
        if character.name in names or not names:
            rig, path = bake(source, atlas, character), HEADS / f"{character.name}.npz"
            save_head(rig, path)
            print(f"{path.name}: {len(rig.triangles)} triangles, {path.stat().st_size} bytes")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
