"""Time Puppet on the shared footage. With no part named, it runs `jobs`."""

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

PARTS = {
    "jobs": "every job by command, API and studio, small and ten times as large, beside its peer",
    "avatars": "loading and drawing each avatar",
    "formats": "an hour between the data formats",
    "speech": "five minutes of lip sync, and each voice",
    "emotions": "the recognisers' accuracy and cost",
    "identity": "the accuracy after a change of person",
    "studio": "the window's frame rate and delays",
    "memory": "half an hour of the studio",
}

parser = ArgumentParser("python -m tools.benchmark", description=__doc__)
parser.add_argument("shared", type=Path, help="the folder with data/ and tools/ in it")
parser.add_argument(
    "part",
    nargs="?",
    default="jobs",
    choices=PARTS,
    help="; ".join(f"{name}: {what}" for name, what in PARTS.items()),
)
given = parser.parse_args()
import_module(f"tools.benchmark.{given.part}").main(given.shared.resolve())
