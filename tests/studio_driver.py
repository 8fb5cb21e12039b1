"""Working the real window with real input events, by the names of its controls."""

import time
from contextlib import closing, contextmanager
from fractions import Fraction
from itertools import count

import numpy as np
import pygame

from puppet.engine import run, wall_clock
from puppet.studio import Options, Session
from puppet.studio.window import Window

SIZE = (960, 720)


@contextmanager
def open_studio(source=None, size=SIZE, look=None, **settings):
    options = Options(
        source and str(source),
        settings={"voice": "espeak"} | settings,
        **({"look": look} if look else {}),
    )
    with closing(Session(options)) as session, closing(Window(session, size)) as window:
        driver = Driver(session, window)
        driver.frames(2)
        yield driver


class Driver:
    def __init__(self, session, window):
        self.session, self.window, self.ui = session, window, window.ui
        self.clock = wall_clock(Fraction(60))

    def until(self, done, seconds=60):
        deadline = time.monotonic() + seconds
        run(
            self.session.world,
            self.clock,
            lambda w: self.window.show(w) and not done() and time.monotonic() < deadline,
        )
        assert done(), self.notices
        assert not [text for text in self.notices if "went wrong" in text]

    def frames(self, number):
        shown = count(1)
        self.until(lambda: next(shown) >= number)

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def settle(self):
        self.until(lambda: not self.session.jobs.running and not self.session.shelf.exports)
        self.frames(3)

    @property
    def notices(self):
        return [notice.text for notice in self.session.notices.shown]

    def post(self, kind, **fields):
        pygame.event.post(pygame.event.Event(kind, **fields))

    def place(self, name, across=0.5):
        left, top, right, bottom = self.ui.spots[name]
        scale = self.session.settings.scale or 1
        return (left + (right - left) * across) * scale, (top + bottom) / 2 * scale

    def drag(self, start, *stops):
        moves = [(pygame.MOUSEMOTION, start), (pygame.MOUSEBUTTONDOWN, start)]
        moves += [(pygame.MOUSEMOTION, stop) for stop in stops]
        for kind, place in [*moves, (pygame.MOUSEBUTTONUP, moves[-1][1])]:
            self.post(kind, pos=place, button=pygame.BUTTON_LEFT)
            self.frames(1)
        self.frames(2)

    def click(self, *names, across=0.5):
        for name in names:
            self.drag(self.place(name, across))

    def key(self, key, mod=0, release=True):
        self.post(pygame.KEYDOWN, key=key, mod=mod)
        self.frames(1)
        if release:
            self.post(pygame.KEYUP, key=key, mod=0)
        self.frames(2)

    def type(self, text, enter=True):
        self.post(pygame.TEXTINPUT, text=text)
        self.frames(2)
        if enter:
            self.key(pygame.K_RETURN)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.frames(1)
        self.settle()

    def picture(self):
        self.window.draw(self.session.world)
        width, height = self.window.screen.window.size
        pixels = self.window.screen.context.screen.read((0, 0, width, height))
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 3)[::-1]

    def stage(self):
        self.window.draw(self.session.world)
        return self.window.screen.stage.read()[..., :3].astype(int)
