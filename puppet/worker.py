"""A process for engines that may hang, crash, or hold the GIL.

`multiprocessing` would run the user's script again in the child, so this starts a module.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from puppet.errors import PuppetError, cause


class Worker:
    """It starts when first called, and again after a failure. One thread may call it."""

    def __init__(self, engine: str) -> None:
        self._engine = engine
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            # -P keeps a folder called puppet in the working directory from standing in.
            command = [sys.executable, "-P", "-m", __name__]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        return self._process

    def call[Result](self, timeout_s: float, job: Callable[..., Result], *arguments: Any) -> Result:
        process, late = self.start(), threading.Event()
        assert process.stdin and process.stdout

        def give_up() -> None:
            late.set()
            process.kill()

        timer = threading.Timer(timeout_s, give_up)
        timer.daemon = True
        timer.start()
        try:
            _send((job, arguments), process.stdin)
            result = pickle.load(process.stdout)
        except EOFError, OSError, ValueError, pickle.UnpicklingError:
            self.close()
            fault = f"gave no answer in {timeout_s:.0f} s" if late.is_set() else "crashed"
            raise PuppetError(f"{self._engine} {fault}") from None
        finally:
            timer.cancel()
        if isinstance(result, PuppetError):
            raise result
        if isinstance(result, Exception):
            raise PuppetError(f"{self._engine} failed: {result}")
        return result

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            with suppress(OSError), process:  # closes the pipes, and waits
                pass


class Pool:
    """Workers that take jobs as they come free. Closing it drops the jobs that have not begun."""

    def __init__(self, engine: str, most: int) -> None:
        self._workers = [
            Worker(engine) for _ in range(max(min(os.process_cpu_count() or 1, most), 1))
        ]
        self._threads = ThreadPoolExecutor(len(self._workers))
        self._free: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._workers:
            self._free.put(worker)

    def __len__(self) -> int:
        return len(self._workers)

    def submit[Result](
        self, timeout_s: float, job: Callable[..., Result], *arguments: Any
    ) -> Future[Result]:
        def by_a_worker() -> Result:
            worker = self._free.get()
            try:
                return worker.call(timeout_s, job, *arguments)
            finally:
                self._free.put(worker)

        return self._threads.submit(by_a_worker)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    # Engines print, so the answers get a descriptor of their own.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    orders = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def take_orders() -> None:
        try:
            while True:
                jobs.put(pickle.load(orders))
        finally:  # the parent has gone, and an engine may be stuck
            os._exit(0)

    threading.Thread(target=take_orders, daemon=True).start()
    while True:
        job, arguments = jobs.get()
        try:
            _send(job(*arguments), answers)
        except PuppetError as error:
            _send(error, answers)
        except Exception as error:
            _send(Exception(" ".join(cause(error).split())), answers)


if __name__ == "__main__":
    _serve()
