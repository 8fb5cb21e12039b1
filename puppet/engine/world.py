"""Entities, their components, and the events between systems."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

Entity = int


class World:
    def __init__(self) -> None:
        self.events: list[object] = []  # those of this turn of the loop
        self.now = self.step_s = 0.0  # of this turn, and since the last
        self._components: dict[type, dict[Entity, Any]] = defaultdict(dict)
        self._numbers = count()

    def spawn(self, *components: object) -> Entity:
        entity = next(self._numbers)
        for component in components:
            self.add(entity, component)
        return entity

    def add(self, entity: Entity, component: object) -> None:
        """Give an entity a component, in place of any other of that type."""
        self._components[type(component)][entity] = component

    def remove[Component](self, entity: Entity, kind: type[Component]) -> Component:
        return self._components[kind].pop(entity)

    def despawn(self, entity: Entity) -> None:
        for components in self._components.values():
            components.pop(entity, None)

    def has(self, entity: Entity, kind: type) -> bool:
        return entity in self._components[kind]

    def get[Component](self, entity: Entity, kind: type[Component]) -> Component:
        return self._components[kind][entity]

    def each[Component](self, kind: type[Component]) -> list[tuple[Entity, Component]]:
        """Return a copy, so that a system may add and remove components as it goes."""
        return list(self._components[kind].items())

    def happened[Component](self, kind: type[Component]) -> Iterator[Component]:
        return (event for event in self.events if isinstance(event, kind))
