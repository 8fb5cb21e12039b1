"""The systems, and the one order in which they run."""

from dataclasses import replace

from puppet.avatar import pose_figure
from puppet.emotion.cues import cues_of, winks_in
from puppet.engine.components import (
    Body,
    Feeling,
    Idle,
    Performance,
    Pose,
    Recording,
    Source,
    Speaking,
    Weights,
)
from puppet.engine.events import FapEvent, SourceFailed, Spoke
from puppet.engine.layers import direct, directed, listen, pinned, speak, toward
from puppet.engine.mixer import mix
from puppet.engine.mixer.emoting import emoted
from puppet.engine.mixer.idle import idle_faps
from puppet.engine.world import World
from puppet.errors import PuppetError
from puppet.mpeg4 import low_level, smoothstep
from puppet.mpeg4.lips import lip_gaps
from puppet.mpeg4.mirroring import mirror_frame
from puppet.speech.lips import faded, spoken_over

IDLE_AFTER_S, IDLE_FADES_IN_S, IDLE_FADES_OUT_S = 0.5, 0.4, 0.15


def poll_sources(world: World, now: float) -> None:
    for entity, source in world.each(Source):
        try:
            world.events += [FapEvent(entity, *stamped) for stamped in source.feed.poll(now)]
        except PuppetError as error:
            world.events.append(SourceFailed(entity, error))


def record(world: World, now: float) -> None:
    """Keep every frame, however slow the drawing is, with what was done to it by hand."""
    for event in world.events:
        if isinstance(event, FapEvent | Spoke) and world.has(entity := event.entity, Recording):
            if isinstance(event, FapEvent):
                frame = pinned(world, entity, directed(world, entity, event.frame))
                event = replace(event, frame=frame)
            world.get(entity, Recording).keep(event)


def perform(world: World, now: float) -> None:
    """The newest frame wins."""
    for event in world.happened(FapEvent):
        world.get(event.entity, Performance).frame = event.frame


def recognise(world: World, now: float) -> None:
    for entity, feeling in world.each(Feeling):
        for event in (event for event in world.happened(FapEvent) if event.entity == entity):
            faps = low_level(event.frame)
            cues = cues_of(faps) if event.frame.face else None
            feeling.recogniser.update(event.seconds, cues, bool(winks_in(faps)))
        gap = lip_gaps(low_level(world.get(entity, Performance).frame))[0]
        feeling.emoting.follow(feeling.recogniser.emotion, float(gap), world.step_s)


def idle(world: World, now: float) -> None:
    step_s = world.step_s
    for entity, state in world.each(Idle):
        frame = world.get(entity, Performance).frame
        state.undriven_s = 0 if frame.face and low_level(frame).any() else state.undriven_s + step_s
        fade_s = IDLE_FADES_IN_S if state.undriven_s > IDLE_AFTER_S else -IDLE_FADES_OUT_S
        state.amount = toward(state.amount, step_s / fade_s)
        state.playing_s = state.playing_s + step_s if state.amount else 0


def mix_poses(world: World, now: float) -> None:
    for entity, pose in world.each(Pose):
        frame, state = world.get(entity, Performance).frame, world.get(entity, Idle)
        idling = state.amount
        if world.has(entity, Feeling) and (feeling := world.get(entity, Feeling)).drive:
            frame = emoted(frame, feeling.emoting.amounts, feeling.emoting.talking, feeling.drive)
        frame = directed(world, entity, frame)
        if world.has(entity, Speaking):
            speaking = world.get(entity, Speaking)
            idling *= smoothstep(1.0, 0.0, float(speaking.attention))
            if speaking.amount:
                frame = spoken_over(frame, faded(speaking.layer, speaking.amount), state.amount)
        if idling:
            frame = replace(frame, faps=frame.faps + idling * idle_faps(state.playing_s))
        pose.frame = mix(pinned(world, entity, frame), world.get(entity, Weights).values)


def deform_bodies(world: World, now: float) -> None:
    for entity, body in world.each(Body):
        before = body.figure if body.figure and body.figure.rig is body.rig else None
        frame = world.get(entity, Pose).frame
        body.figure = pose_figure(
            body.rig, mirror_frame(frame) if body.mirror else frame, now, before
        )


SYSTEMS = (
    poll_sources,
    perform,
    recognise,
    listen,
    direct,
    speak,
    record,
    idle,
    mix_poses,
    deform_bodies,
)
