"""Running a session with no window."""

from contextlib import ExitStack

from puppet.api.linking import shown_on
from puppet.engine import World, run, wall_clock
from puppet.studio.session import Session


def run_headless(session: Session) -> None:
    with ExitStack() as held:
        if camera := session.outlets.camera:
            show = held.enter_context(shown_on(camera, session.live_view))

        def until_ended(world: World) -> bool:
            session.update(world.now)
            if camera:
                show(world)
            return session.voice.moves_lips or not session.driver.input.feeds[0].ended

        run(session.world, wall_clock(session.rate, session.driver.arrived), until_ended)
