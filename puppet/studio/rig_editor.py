"""The rig view: one avatar's feature points and zones, while they are being changed."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from puppet.avatar import Rig
from puppet.avatar.gltf.writer import zone_rig_glb
from puppet.avatar.spans import SpanDrive
from puppet.engine.mixer.limits import HIGHEST
from puppet.formats import FileKind, free_name, write_atomically
from puppet.mpeg4 import CHANNELS, RIGHT_TWIN, Frame, smoothstep
from puppet.mpeg4.lips import with_jaw
from puppet.rigging.editing import Zone, ZoneEditor
from puppet.studio import folders

_TWINS = RIGHT_TWIN | {right: left for left, right in RIGHT_TWIN.items()}
_TEAL, _USUAL_SKIN = np.array([0.03, 0.6, 0.55]), (0.6, 0.35, 0.25)  # linear
_SWINGS_S = 1.6


class RigEditor:
    """It is also the feed of its own puppet, whose chosen point moves to show its zone."""

    ended = False

    def __init__(self, name: str, zones: ZoneEditor) -> None:
        self.name, self.zones, self.feeds = name, zones, [self]
        self.edits: dict[str, Zone] = {}
        self.both_sides = self.moving = True
        self.held: int | None = None  # the vertex under a point that is being dragged
        self.rig = zones.rig
        self.choose("4.3" if "4.3" in zones.targets else next(iter(zones.targets)))

    @property
    def changed(self) -> bool:
        return bool(self.edits)

    @property
    def zone(self) -> Zone | None:
        """The chosen point's, if it may be edited."""
        return self.edits.get(self.point) or self.zones.zones.get(self.point)

    @property
    def channel(self) -> int:
        assert isinstance(self.rig.drive, SpanDrive)
        return int(self.rig.drive.channels[self.zones.targets[self.point][0]])

    def choose(self, point: str) -> None:
        self.point, mesh = point, self.rig.mesh
        skins = [s.material.tone for s in self.rig.surfaces if s.material.role == "skin"]
        teal = _TEAL / np.maximum(skins[0] if skins else _USUAL_SKIN, 0.02)
        shares = smoothstep(0.03, 0.6, self.zones.strengths(self.rig, point)) * 0.9
        tint = 1 + np.outer(shares, teal - 1)
        colours = np.c_[mesh.colours[:, :3] * tint, mesh.colours[:, 3]]
        self.shown: Rig = replace(self.rig, mesh=replace(mesh, colours=colours))

    def edit(self, zone: Zone | None) -> None:
        """With none, the chosen point is put back as it was."""
        edits = {self.point: zone}
        if self.both_sides and (twin := _TWINS.get(self.point)) in self.zones.zones:
            edits[str(twin)] = zone and zone._replace(vertex=self._opposite(zone.vertex))
        self.edits = {point: zone for point, zone in (self.edits | edits).items() if zone}
        self.rig = self.zones.edited(self.edits)
        self.choose(self.point)

    def poll(self, now: float) -> list[tuple[float, Frame]]:
        faps = np.full(len(CHANNELS), 1e-6)  # any less, and the head would idle
        if self.moving and self.held is None:
            faps[self.channel] += (
                0.35 * HIGHEST[self.channel] * (1 - math.cos(math.tau * now / _SWINGS_S))
            )
        return [(now, Frame(with_jaw(faps)))]

    def _opposite(self, vertex: int) -> int:
        x, y, z = self.rig.mesh.positions[vertex]
        return self.zones.nearest(np.array([2 * self.rig.framing.eyes[0] - x, y, z]))


def save_rig(name: str, rig: Rig) -> Path:
    """Save under a new name among the user's avatars."""
    stem = Path(name).stem.partition("-edited")[0]
    path = free_name(folders.made(folders.data() / "avatars") / f"{stem}-edited.glb")
    with write_atomically(path, FileKind.RIG) as draft:
        draft.write_bytes(zone_rig_glb(rig))
    return path
