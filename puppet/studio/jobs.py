"""Slow work beside the render thread, whose results come back on it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from puppet.studio.notices import Notices
from puppet.worker import Worker

_TIMEOUT_S = 3600.0


@dataclass(eq=False)
class Job:
    name: str
    future: Future[Any]
    then: Callable[[Any], object]
    vital: bool


class Jobs:
    def __init__(self, notices: Notices) -> None:
        self.running: list[Job] = []
        self._notices = notices

    def start[Result](
        self,
        name: str,
        work: Callable[[], Result],
        then: Callable[[Result], object],
        vital: bool = False,
    ) -> Job:
        """A job with no name runs unseen. The studio waits for a `vital` one before it closes."""
        job = Job(name, Future(), then, vital)

        def run() -> None:
            try:
                job.future.set_result(work())
            except Exception as error:
                job.future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        self.running.append(job)
        return job

    def forget(self, job: Job | None) -> None:
        self.running = [other for other in self.running if other is not job]

    def update(self) -> None:
        for job in [job for job in self.running if job.future.done()]:
            if job in self.running:
                self.forget(job)
                with self._notices.reporting():
                    job.then(job.future.result())

    def close(self) -> None:
        self.running = [job for job in self.running if job.vital]
        wait([job.future for job in self.running])
        self.update()


def in_a_process[Result](work: Callable[..., Result], *arguments: Any) -> Result:
    """For work that holds the GIL, as JSON does, and so would stall the window."""
    with closing(Worker("the background job")) as worker:
        return worker.call(_TIMEOUT_S, work, *arguments)
