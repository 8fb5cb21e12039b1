"""Running a command, and turning any failure into one message."""

import atexit
import gc
import io
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Sequence

from puppet.cli.arguments import parse
from puppet.errors import PuppetError

INTERRUPTED = 130
_INTERRUPT_DEBOUNCE_S = 1.0


def main(argv: Sequence[str] | None = None) -> int:
    # Puppet's arrays are small, and BLAS's idle threads would spin on cores that a game wants.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    atexit.register(gc.freeze)  # a last search for cycles would add 25 ms to every command
    # Being told to stop then cleans up as Ctrl-C does: drafts go, and a take is saved.
    interrupt = _make_interrupt_handler()
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        stop = getattr(signal, name, None)
        if stop and signal.getsignal(stop) != signal.SIG_IGN:  # as nohup leaves it
            signal.signal(stop, interrupt)
    warnings.formatwarning = lambda message, *_, **__: f"puppet: {message}\n"
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot hold every file's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        from puppet.cli import commands

        getattr(commands, arguments.command or "studio")(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`. Python would try again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except PuppetError as error:
        print(f"puppet: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("puppet: out of memory. Try a shorter span, with --start and --end", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("puppet: interrupted", file=sys.stderr)
        return INTERRUPTED
    return 0


def _make_interrupt_handler() -> Callable[..., None]:
    """A key that bounces, or a launcher that forwards the signal, must not abort the cleanup."""
    last_interrupt_s = -_INTERRUPT_DEBOUNCE_S

    def interrupt(*_: object) -> None:
        nonlocal last_interrupt_s
        if time.monotonic() - last_interrupt_s >= _INTERRUPT_DEBOUNCE_S:
            last_interrupt_s = time.monotonic()
            raise KeyboardInterrupt

    return interrupt
