"""The systems for what is laid over a performance: speech, the microphone, keys and sliders."""

from dataclasses import replace

import numpy as np

from puppet.engine.components import Directing, Listening, Speaking
from puppet.engine.events import Spoke
from puppet.engine.world import Entity, World
from puppet.mpeg4 import Frame, low_level, shape_weights, smoothstep, with_shapes
from puppet.mpeg4.lips import beyond_jaw, with_jaw
from puppet.speech.lips import Layer, spoken_over

TAKES_MOUTH_S, LETS_GO_S, HEAD_TURNS_S, EXPRESSION_TAKES_S = 0.04, 0.25, 0.4, 0.18


def listen(world: World, now: float) -> None:
    for _, listening in world.each(Listening):
        listening.sound = listening.microphone.hear()
        moves = listening.moves_lips
        listening.layer = listening.microphone.follow(listening.sound, now) if moves else Layer()


def direct(world: World, now: float) -> None:
    most = world.step_s / EXPRESSION_TAKES_S
    for _, directing in world.each(Directing):
        directing.shown += np.clip(directing.held - directing.shown, -most, most)


def directed(world: World, entity: Entity, frame: Frame) -> Frame:
    if world.has(entity, Directing) and (shown := world.get(entity, Directing).shown).any():
        frame = replace(
            frame, expressions=np.minimum(frame.expressions + smoothstep(0, 1, shown), 1)
        )
    if world.has(entity, Listening):
        frame = spoken_over(frame, world.get(entity, Listening).layer, 0.0)
    return frame


def pinned(world: World, entity: Entity, frame: Frame) -> Frame:
    """The lips go with a jaw that is set by hand, and are themselves set relative to it."""
    if not (world.has(entity, Directing) and (pins := world.get(entity, Directing).pins)):
        return frame
    whole = beyond_jaw(low_level(frame))
    whole[list(pins)] = list(pins.values())
    return with_shapes(with_jaw(whole), shape_weights(frame), frame.face)


def speak(world: World, now: float) -> None:
    for entity, state in world.each(Speaking):
        layer, step_s = state.speaker.layer(now), world.step_s
        # A line that is cut off fades from its last shape.
        state.layer = layer or state.layer
        state.amount = toward(state.amount, step_s / (TAKES_MOUTH_S if layer else -LETS_GO_S))
        state.attention = toward(state.attention, step_s / HEAD_TURNS_S * (1 if layer else -1))
        while state.speaker.begun:
            world.events.append(Spoke(entity, state.speaker.begun.popleft()))


def toward(share: float, change: float) -> float:
    return min(max(share + change, 0), 1)
