"""python -m tools.fuzz SHARED SECONDS [PARSER...]: so long for each. It runs on Linux.

A fault is anything but a sound result or a PuppetError, within the caps. The first input of each
kind of fault is kept.
"""

import faulthandler
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path
from random import Random

from puppet.errors import PuppetError
from tools.fuzz.targets import Target, targets

MAX_SECONDS, MAX_BYTES = 10, 2**31


class _LateError(BaseException):
    """Not an Exception, so that no parser's handler takes it for bad input."""


def _late(*_: object) -> None:
    raise _LateError(f"over {MAX_SECONDS} s")


def outcome(target: Target, content: bytes) -> str:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"input{target.suffix}")).write_bytes(content)
        signal.alarm(MAX_SECONDS)
        try:
            target.use(path)
        except PuppetError as error:
            return "fault: out of memory" if isinstance(error.__cause__, MemoryError) else "refused"
        except (Exception, _LateError) as error:
            steps = traceback.extract_tb(error.__traceback__)
            last = [s for s in steps if "site-packages" not in s.filename and s.name != "_late"][-1]
            place = f"{Path(last.filename).name}:{last.lineno}"
            return f"fault: {place}: {type(error).__name__}: {str(error).split(folder)[-1][:70]!a}"
        finally:
            signal.alarm(0)
    return "read"


def main(shared: Path, seconds: float, wanted: list[str]) -> int:
    faulthandler.enable()
    warnings.simplefilter("ignore", UserWarning)
    warnings.simplefilter("error", RuntimeWarning)
    signal.signal(signal.SIGALRM, _late)
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    kept, chance, faults = Path(tempfile.mkdtemp(prefix="puppet-fuzz-")), Random(), 0
    for name, own in targets(shared, kept).items():
        if wanted and name not in wanted:
            continue
        counts, end = Counter[str](), time.monotonic() + seconds
        while time.monotonic() < end:
            target = chance.choice(own)
            result = outcome(target, content := target.damage(target.seed, chance))
            counts[result] += 1
            if result.startswith("fault") and counts[result] == 1:
                faults += 1
                (path := kept / f"{faults}{target.suffix}").write_bytes(content)
                print(f"{path}: {result}", flush=True)
        print(
            f"{name}: {counts.total()} inputs, {counts['read']} read, {counts['refused']} refused"
        )
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3:]))
