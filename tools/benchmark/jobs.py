"""Every job through each interface, on a small input and on ten times that, beside its peer."""

import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import puppet
from puppet.speech.voices import hub
from puppet.studio import Options, Session
from puppet.studio.drops import open_file
from tools.benchmark.inputs import Inputs, make_inputs
from tools.benchmark.timing import PUPPET, best_seconds, seconds_and_megabytes


@dataclass(frozen=True)
class Job:
    command: Sequence[object]
    api: Callable[[], object]
    studio: Callable[[Session], object] | None = None  # live tracking is in the `studio` part
    peer: Sequence[object] = ()


def jobs_on(given: Inputs, out: Path, shared: Path) -> dict[str, Job]:
    clip, film, video = out.with_suffix(".json"), out.with_suffix(".mp4"), given.video
    reference = (shared / "tools/with-mediapipe", shared / "tools/reference.py")
    voice, text = hub.fetch_voice(hub.DEFAULT), given.text.read_text()
    piper = (sys.executable, "-m", "piper_tts", "-m", voice, "-i", given.text, "-f", out)
    sphinx = (sys.executable, "-m", "tools.benchmark.sphinx", given.sound)
    return {
        "track": Job(
            ("track", video, "-o", clip),
            lambda: puppet.track(video).save(clip),
            peer=(*reference, "track", video, out),
        ),
        "track, classic": Job(
            ("track", video, "--tracker", "classic", "-o", clip),
            lambda: puppet.track(video, tracker="classic").save(clip),
            peer=(*reference, "track", video, out),
        ),
        "track to .mp4": Job(("track", video, "-o", film), lambda: puppet.track(video).save(film)),
        "calibrate": Job(("calibrate", video, "-o", clip), lambda: puppet.calibrate(video, clip)),
        "learn": Job(
            ("learn", given.takes, "--profile", profile := out.with_name("me.json")),
            lambda: puppet.learn(given.takes, profile),
        ),
        "inspect": Job(
            ("inspect", given.photo, "-o", sheet := out.with_suffix(".png")),
            lambda: puppet.inspect(given.photo, sheet),
        ),
        **{
            f"export to {kind}": Job(
                ("export", given.clip, "-o", out.with_suffix(kind)),
                lambda kind=kind: puppet.load(given.clip).save(out.with_suffix(kind)),  # type: ignore[misc]
                lambda session, kind=kind: session.shelf.export(given.clip, kind),  # type: ignore[misc]
            )
            for kind in (".csv", ".glb")
        },
        "say": Job(
            ("say", "-f", given.text, "-o", clip), lambda: puppet.say(text).save(clip), peer=piper
        ),
        "say, eSpeak": Job(
            ("say", "-f", given.text, "--voice", "espeak", "-o", clip),
            lambda: puppet.say(text, voice="espeak").save(clip),
        ),
        "lipsync": Job(
            ("lipsync", given.sound, "-o", clip),
            lambda: puppet.lipsync(given.sound).save(clip),
            lambda session: session.shelf.lipsync(given.sound),
            sphinx,
        ),
        "rig": Job(
            ("rig", given.mesh, "-o", rigged := out.with_suffix(".glb")),
            lambda: puppet.rig(given.mesh, rigged),
            lambda session: open_file(session, given.mesh),
        ),
    }


def studio_seconds(start: Callable[[Session], object]) -> float:
    """From the click until nothing is left running."""
    with redirect_stdout(None), redirect_stderr(StringIO()), closing(Session(Options())) as session:
        began = time.perf_counter()
        start(session)
        while session.jobs.running or session.shelf.exports:
            time.sleep(1 / 60)
            session.update(time.perf_counter())
        return time.perf_counter() - began


def timed(job: Job) -> tuple[float, str]:
    seconds, megabytes = seconds_and_megabytes(*PUPPET, *job.command)
    cells = [
        f"{seconds:.2f} s, {megabytes} MB",
        f"{best_seconds(job.api, 1 + (seconds < 4)):.2f} s",
    ]
    cells.append(f"{studio_seconds(job.studio):.2f} s" if job.studio else "")
    cells.append(f"{seconds_and_megabytes(*job.peer)[0] / seconds:.1f}" if job.peer else "")
    return seconds, " | ".join(cells)


def main(shared: Path) -> None:
    warnings.simplefilter("ignore", UserWarning)
    for words in (("-m", "puppet", "--help"), ("-c", "import puppet")):
        print(f"{' '.join(words)}: {seconds_and_megabytes(sys.executable, *words)[0]:.2f} s")
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        os.environ.update(HOME=home, SDL_AUDIODRIVER="dummy", ORT_DISABLE_TELEMETRY="1")
        sizes = (make_inputs(shared, Path(home) / str(times), times) for times in (1, 10))
        small, large = (jobs_on(given, Path(home) / "out", shared) for given in sizes)
        print("| Job | Command | API | Studio | Times faster than its peer | Ten times over one |")
        for name in small:
            once, row = timed(small[name])
            print(f"| {name} | {row} | |")
            tenfold, row = timed(large[name])
            print(f"| ten times | {row} | {tenfold / once:.1f} |", flush=True)
