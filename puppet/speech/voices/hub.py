"""Finding a Piper voice: in PUPPET_MODELS, in the user's cache, or on its hub."""

import difflib
import json
import os
import re
import tempfile
from pathlib import Path

from puppet.downloads import cache_folder, download, given_folder
from puppet.errors import PuppetError

# The first was trained on public-domain recordings, so its speech is free for any use.
SUGGESTED = {
    "en_US-ljspeech-medium": "American woman",
    "en_US-john-medium": "American man",
    "en_GB-cori-high": "British woman",
}
DEFAULT = next(iter(SUGGESTED))
REPOSITORY = "rhasspy/piper-voices"
NAME = re.compile(r"[a-z]{2,3}[_-][a-z]{2}-\w+-(x_low|low|medium|high)", re.IGNORECASE)


def installed() -> dict[str, Path]:
    folders = [cache_folder() / "voices", *filter(None, [given_folder()])]
    models = (model for folder in folders for model in sorted(folder.glob("*.onnx")))
    return {model.stem: model for model in models if model.with_suffix(".onnx.json").exists()}


def fetch_voice(name: str, progress: object = None) -> Path:
    """Return a voice's model, after downloading it if need be."""
    for known, model in installed().items():
        if _plain(known) == _plain(name):
            return model
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    address = f"{hub}/{REPOSITORY}/resolve/main"
    try:
        index = _index(address)
        if found := [files for known, files in index.items() if _plain(known) == _plain(name)]:
            # The settings come last, and so mark a voice as whole.
            model, _ = (
                download(f"{address}/{file}", checksum, _home(file), progress)
                for file, checksum in sorted(found[0].items())
            )
            return model
    except PuppetError as reason:
        raise PuppetError(f"the voice {name} could not be downloaded: {reason}") from None
    close = difflib.get_close_matches(name, index, n=1)
    raise PuppetError(f"{name}: no such voice.{f' Did you mean {close[0]}?' if close else ''}")


def _index(address: str) -> dict[str, dict[str, str]]:
    """Return each voice's model and settings, with their checksums."""
    with tempfile.TemporaryDirectory() as folder:
        listing = download(f"{address}/voices.json", None, Path(folder, "voices.json"), False)
        try:
            return {
                name: {
                    file: f"md5:{voice['files'][file]['md5_digest']}"
                    for model in [next(f for f in voice["files"] if f.endswith(".onnx"))]
                    for file in (model, f"{model}.json")
                }
                for name, voice in json.loads(listing.read_bytes()).items()
            }
        except ValueError, LookupError, TypeError, AttributeError, StopIteration:
            raise PuppetError("the server did not answer with a list of voices") from None


def _home(file: str) -> Path:
    return cache_folder() / "voices" / Path(file).name


def _plain(name: str) -> str:
    return name.lower().replace("-", "_")
