"""What systems tell each other within one turn of the loop."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from puppet.engine.world import Entity
from puppet.errors import PuppetError
from puppet.mpeg4 import Frame

if TYPE_CHECKING:
    from puppet.speech.live import Said


@dataclass(frozen=True)
class FapEvent:
    """A source's frame for one puppet, with the time at which it was performed."""

    entity: Entity
    seconds: float
    frame: Frame


@dataclass(frozen=True)
class Spoke:
    entity: Entity
    said: Said


@dataclass(frozen=True)
class SourceFailed:
    entity: Entity
    error: PuppetError
