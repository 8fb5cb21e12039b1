"""The one loop, which serves the window, files and tests."""

from collections.abc import Callable, Container, Iterable

from puppet.avatar import Figure
from puppet.engine.components import Body
from puppet.engine.systems import SYSTEMS
from puppet.engine.world import Entity, World

# Shows the world, and returns whether to go on.
Target = Callable[[World], bool]


def run(world: World, clock: Iterable[float], target: Target) -> None:
    before = None
    for now in clock:
        world.step_s, before = 0.0 if before is None else now - before, now
        world.now = now
        world.events.clear()
        for system in SYSTEMS:
            system(world, now)
        if not target(world):
            return


def posed_bodies(world: World, entities: Container[Entity] | None = None) -> list[Figure]:
    return [
        body.figure
        for entity, body in world.each(Body)
        if body.figure and (entities is None or entity in entities)
    ]
