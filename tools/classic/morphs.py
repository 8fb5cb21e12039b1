"""New people from pairs of portraits, turned, lit and made to act by moving the teacher's mesh."""

import cv2
import moderngl
import numpy as np
from numpy.random import Generator
from scipy.spatial import Delaunay

from puppet.mpeg4 import RADIANS_PER_AU, Floats, channels, smoothstep
from puppet.mpeg4.lids import LOWER_LIDS, UPPER_LIDS, lid_closures
from puppet.mpeg4.lips import IN_MOUTH
from puppet.vision.expression.front import turn_terms
from puppet.vision.expression.gaze import PUPIL_TRAVEL
from puppet.vision.neural.mesh import feature_points
from puppet.vision.pose import HeadPose, repose, unpose
from tools.classic.acting import expression, head_turn
from tools.classic.contours import (
    INNER_LIPS,
    LIDS,
    PUPILS,
    SKIN_POINTS,
    filled,
    painted,
    ring,
    stroked,
    unposed_mesh,
)
from tools.classic.dress import Bust
from tools.classic.rendered import SIDE, Render
from tools.classic.sitters import Photo, Sitter

WIDEST_YAW = 0.7  # a photo has nothing to show of the side of a head
SPAN = 60.0
_MESH_POINTS = 478
_GAZE = channels("pitch_l_eyeball", "yaw_l_eyeball")
_VERTEX = """#version 330 core
in vec3 place; in vec4 uvs; in vec2 blend; out vec4 v_uvs; out vec2 v_blend;
void main() { gl_Position = vec4(place, 1); v_uvs = uvs; v_blend = blend; }"""
_FRAGMENT = """#version 330 core
uniform sampler2D one, other; in vec4 v_uvs; in vec2 v_blend; out vec2 pixel;
void main() {
    pixel = mix(texture(one, v_uvs.xy).rg, texture(other, v_uvs.zw).rg, v_blend.x);
    pixel.r *= v_blend.y;
}"""


def mesh_moves(heads: list[list[Render]]) -> Floats:
    """Return what each FAP does to the teacher's mesh, fitted on rendered heads."""
    causes, moves = [], []
    for head in heads:
        poses, faces = zip(*(unposed_mesh(render.mesh) for render in head), strict=True)
        front = [n for n, pose in enumerate(poses) if abs(pose.yaw) < 0.35]
        terms = np.array([np.r_[head[n].faps, turn_terms(*poses[n][:2])] for n in front])
        causes.append(terms - terms.mean(axis=0))
        moves.append(
            (np.array(faces)[front] - np.array(faces)[front].mean(axis=0)).reshape(len(front), -1)
        )
    terms = np.vstack(causes)
    normal = terms.T @ terms
    normal += np.diag(0.01 * normal.diagonal() + 1e-9)
    fitted = np.linalg.solve(normal, terms.T @ np.vstack(moves))[: len(heads[0][0].faps)]
    fitted[np.r_[UPPER_LIDS, LOWER_LIDS]] = 0  # the lids are shut exactly, on each face's own lines
    fitted[[n for n in range(len(fitted)) if np.abs(terms[:, n]).max() > 5000]] = 0  # and the gaze
    return fitted.reshape(len(fitted), -1, 3)


class Morpher:
    def __init__(self, context: moderngl.Context, sitters: list[Sitter], moves: Floats) -> None:
        self._context, self._moves = context, moves
        photos = [photo for sitter in sitters for photo in (sitter.neutral, sitter.smiling)]
        self._textures = {
            id(photo): context.texture(
                photo.cutout.shape[:2], 2, photo.cutout.astype("f4"), dtype="f4"
            )
            for photo in photos
        }
        for texture in self._textures.values():
            texture.repeat_x = texture.repeat_y = False
        mean = np.mean([photo.face for photo in photos], axis=0)
        skin = np.r_[:SKIN_POINTS, _MESH_POINTS : len(mean)]
        self._triangles = skin[Delaunay(mean[skin, :2]).simplices]
        program = context.program(_VERTEX, _FRAGMENT)
        program["other"] = 1
        self._buffer = context.buffer(reserve=len(mean) * 9 * 4)
        content = [(self._buffer, "3f 4f 2f", "place", "uvs", "blend")]
        self._mesh = context.vertex_array(
            program, content, context.buffer(self._triangles.astype("i4"))
        )
        colour = context.texture((SIDE, SIDE), 2, dtype="f4")
        self._target = context.framebuffer(colour, context.depth_renderbuffer((SIDE, SIDE)))

    def bust(self, one: Sitter, other: Sitter, random: Generator) -> Bust:
        smiling = random.random() < 0.3
        photos = (one.smiling, other.smiling) if smiling else (one.neutral, other.neutral)
        share = _blend(one.neutral.face, random)
        build = _waves(one.neutral.face, 3, 2.0, random) * (0.018, 0.022, 0.03)
        build += one.neutral.face * random.normal(0, (0.025, 0.025, 0.08))
        rest = one.neutral.face + share * (other.neutral.face - one.neutral.face) + build
        face = photos[0].face + share * (photos[1].face - photos[0].face) + build
        faps = expression(random)
        hollow = not smiling or random.random() < 0.4
        faps[IN_MOUTH] *= (0.6 if hollow else 0.25) if smiling else 1.15
        face[:_MESH_POINTS] += np.tensordot(faps, self._moves, 1)
        upper, lower = INNER_LIPS
        face[lower, 1] = np.minimum(face[lower, 1], face[upper, 1])

        pose = HeadPose(*head_turn(random, WIDEST_YAW), 0, SIDE / 2, SIDE / 2, SPAN)
        lens, light = random.uniform(0, 0.14) / SPAN, self._light(face, random)

        def drawn(face: Floats) -> tuple[Floats, Floats]:
            mesh = repose(pose, face)
            mesh[:, :2] = SIDE / 2 + (mesh[:, :2] - SIDE / 2) / (1 + lens * mesh[:, 2:])
            return self._draw(mesh, photos, np.hstack([share, light])), mesh[:_MESH_POINTS]

        closures = lid_closures(faps)
        eyes, _ = drawn(_with_lids(face, np.minimum(closures, 0)))
        picture, mesh = drawn(_with_lids(face, closures))
        glance = (faps[_GAZE] * RADIANS_PER_AU * PUPIL_TRAVEL)[::-1] * SPAN * (1, 0.6)
        grey = _with_eyes(picture[..., 0], eyes[..., 0], mesh, glance, closures, random)
        mesh[PUPILS, :2] += glance
        return Bust(
            grey, picture[..., 1], mesh, unpose(feature_points(rest * (1, -1, -1)))[1], hollow
        )

    def _light(self, face: Floats, random: Generator) -> Floats:
        first, second, third = face[self._triangles].swapaxes(0, 1)
        normals = np.zeros_like(face)
        np.add.at(normals, self._triangles, np.cross(second - first, third - first)[:, None])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-9
        lamp = random.normal((0, 0.5, 0.55), (0.75, 0.55, 0.3))
        facing = np.maximum(normals @ lamp / np.linalg.norm(lamp), 0)
        return (1 + random.uniform(0, 0.85) * (1.3 * facing**1.3 - 1))[:, None]

    def _draw(self, mesh: Floats, photos: tuple[Photo, Photo], blend: Floats) -> Floats:
        places = (mesh + (0.5, 0.5, SIDE / 2)) * (2 / SIDE) - 1
        self._buffer.write(np.hstack([places, photos[0].uvs, photos[1].uvs, blend]).astype("f4"))
        for unit, photo in enumerate(photos):
            self._textures[id(photo)].use(unit)
        self._target.use()
        self._target.clear()
        self._context.enable_only(moderngl.DEPTH_TEST)
        self._mesh.render()
        return np.frombuffer(self._target.read(components=2, dtype="f4"), "f4").reshape(
            SIDE, SIDE, 2
        )


def _waves(face: Floats, count: int, per_span: float, random: Generator) -> Floats:
    """Return so many smooth random fields over a face, each alike on its two sides."""
    places = np.c_[np.abs(face[:, 0]), face[:, 1]]
    waves = np.sin(places @ random.normal(0, per_span, (2, 8)) + random.uniform(0, 7, 8))
    fields = waves @ random.normal(0, 0.5, (8, count))
    if count == 3:
        fields[:, 0] *= np.tanh(4 * face[:, 0])
    return fields


def _blend(face: Floats, random: Generator) -> Floats:
    """Return each vertex's share of the second person. Mostly it is all or nothing: blends blur."""
    return smoothstep(-0.5, 0.5, _waves(face, 1, 2.0, random) + random.normal(0, 0.6))


def _with_lids(face: Floats, closures: Floats) -> Floats:
    face = face.copy()
    x, y = face[:SKIN_POINTS, 0].copy(), face[:SKIN_POINTS, 1].copy()
    for (upper, lower), closure in zip(LIDS, closures, strict=True):
        top, bottom = (np.interp(x, x[line], y[line]) for line in (upper, lower))
        # The lashes go with the rim, and the skin above them unfolds.
        above = smoothstep(0.1, 0.022, y - top) * (y > (top + bottom) / 2)
        below = smoothstep(0.08, 0.0, bottom - y) * (y <= (top + bottom) / 2)
        face[:SKIN_POINTS, 1] += closure * (top - bottom) * (0.08 * below - 0.85 * above)
    return face


def _with_eyes(
    grey: Floats, eyes: Floats, mesh: Floats, glance: Floats, closures: Floats, random: Generator
) -> Floats:
    """Show the eyeballs of `eyes` between the lids of `grey`, looking aside."""
    rows, columns = np.indices(grey.shape, np.float32)
    near = sum(
        np.exp(-((((columns - x) ** 2 + (rows - y) ** 2) / (0.11 * SPAN) ** 2) ** 2))
        for x, y, _ in mesh[PUPILS].tolist()
    )
    across, down = np.array([columns - near * glance[0], rows - near * glance[1]], np.float32)
    eyes = np.asarray(cv2.remap(eyes, across, down, cv2.INTER_LINEAR), np.float32)
    smooth, lashes, skin = (
        random.uniform(0.2, 0.9),
        random.uniform(0, 0.7),
        random.uniform(0.6, 1.0),
    )
    for lids, closure, cheek in zip(LIDS, closures, (330, 101), strict=True):
        if closure > 0.2:
            rim, tone = mesh[lids[0]], skin * grey[int(mesh[cheek, 1]), int(mesh[cheek, 0])]
            fold = rim - np.outer(
                np.sin(np.linspace(0.2, 2.9, len(rim))), (0, 0.085 * SPAN * closure, 0)
            )
            lid = filled(grey, np.vstack([rim - (0, 1.5, 0), fold[::-1] - (0, 1.5, 0)]), 0.8)
            grey = painted(grey, tone, lid * smooth * closure)
        opening = filled(grey, mesh[ring(lids)], 0.5) * smoothstep(1.0, 0.7, closure)
        grey = painted(grey, eyes * (1 - 0.4 * max(closure, 0)), opening)
        if closure > 0.2:
            grey = grey * (1 - lashes * closure * stroked(grey, [mesh[lids[0]]], 1.4, 0.7))
    return grey.astype(np.float32)
