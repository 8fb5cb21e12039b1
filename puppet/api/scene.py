"""The avatars and the backdrop that a look names, each read once and only if it is needed."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from puppet.api.look import Look, cast_of
from puppet.resources import DEFAULT_AVATAR

if TYPE_CHECKING:
    from puppet.avatar import Rig
    from puppet.render import View


class Scene:
    def __init__(
        self, look: Look | None = None, rigs: Sequence[Rig] = (), view: View | None = None
    ) -> None:
        """The studio gives the rigs and the view that it shows: their files may be gone by now."""
        self.look, self._rigs, self._view = look or Look(), [*rigs], view
        # There `fps` caps the drawing, and must not cost a take its frames.
        self.json_rate = None if rigs else self.look.rate

    @property
    def view(self) -> View:
        from puppet.api.appearance import backdrop
        from puppet.render import View

        if self._view is None:
            look = self.look
            self._view = View(look.size, backdrop(look.background), look.mirror, look.style.lower())
        return self._view

    @property
    def opaque(self) -> bool:
        background = self.view.background
        return not isinstance(background, tuple) or background[3] == 1

    @property
    def rig(self) -> Rig:
        return self.rigs(1)[0]

    def rigs(self, faces: int) -> list[Rig]:
        """A face with no avatar named gets a built-in head that nobody else has."""
        from puppet.api.appearance import dressed
        from puppet.rigging.opening import open_avatar

        names = cast_of([self.look.avatar or DEFAULT_AVATAR, *self.look.partners], faces)
        for rig in map(open_avatar, names[len(self._rigs) :]):
            self._rigs.append(rig if self._rigs else dressed(rig, self.look))
        return self._rigs[:faces]

    def tell_lacks(self) -> None:
        """Said as the avatar first appears, so that a failure before then has the one message."""
        for line in self.rig.lacks:
            warnings.warn(f"{Path(self.look.avatar or '').name} cannot {line}", stacklevel=1)
