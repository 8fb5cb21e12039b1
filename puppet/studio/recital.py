"""`puppet say` with no output: a window with only the head, open until the text is said."""

import sys
from contextlib import closing
from dataclasses import replace

import pygame

from puppet.api.scene import Scene
from puppet.engine import Speaking, World, posed_bodies, run, spawn_puppet, wall_clock
from puppet.mpeg4 import DEFAULT_RATE, Frame
from puppet.speech.live import Speaker
from puppet.studio.inputs import stillness
from puppet.studio.screen import Screen

_LINGERS_S = 0.5


def recite(text: str, speaker: Speaker, scene: Scene, weights: dict[str, float]) -> None:
    speaker.download = None  # the terminal shows it
    speaker.say(text)
    world, quiet_s = World(), 0.0
    puppet = spawn_puppet(
        world, stillness([Frame()]).feeds[0], weights, scene.rig, scene.view.mirror
    )
    world.add(puppet, Speaking(speaker))

    def show(world: World) -> bool:
        nonlocal quiet_s
        if speaker.failures:
            raise speaker.failures[0]
        while speaker.notices and not speaker.loading and speaker.said:
            print(f"puppet: {speaker.notices.popleft()}", file=sys.stderr)
        for event in pygame.event.get():
            escaped = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
            if escaped or event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                return False
        screen.show_alone(posed_bodies(world))
        quiet_s = 0 if speaker.lines else quiet_s + world.step_s
        return quiet_s < _LINGERS_S

    with closing(Screen("Puppet", scene.look.size, replace(scene.view))) as screen:
        scene.tell_lacks()
        run(world, wall_clock(scene.look.rate or DEFAULT_RATE), show)
