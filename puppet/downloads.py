"""Where models are kept, and fetching one that is missing."""

import os
import sys
from pathlib import Path

import platformdirs

from puppet.errors import PuppetError, cause

CONNECT_S, TIMEOUT_S = 5, 15


def given_folder() -> Path | None:
    """Return the folder to take models from before any download."""
    folder = os.environ.get("PUPPET_MODELS")
    return Path(folder).expanduser() if folder else None


def cache_folder() -> Path:
    return platformdirs.user_cache_path("puppet", appauthor=False)


def download(url: str, checksum: str | None, path: Path, progress: object = None) -> Path:
    """The file appears whole or not at all. A failure's message is only the reason.

    `progress` takes the place of the bar that a terminal would show, and needs tqdm's methods.
    """
    import pooch
    import requests

    pooch.get_logger().setLevel("ERROR")
    downloader = pooch.HTTPDownloader(
        sys.stderr.isatty() if progress is None else progress,
        chunk_size=2**16,
        timeout=(CONNECT_S, TIMEOUT_S),
    )
    try:
        return Path(pooch.retrieve(url, checksum, path.name, path.parent, downloader=downloader))
    except requests.HTTPError as error:
        reason = f"the server answered {str(error).partition(' for url')[0]}"
    except requests.RequestException:
        reason = "the server could not be reached, or stopped answering"
    except ValueError:
        reason = "what arrived has the wrong checksum"
    except OSError as error:
        reason = f"{path.parent}: {cause(error)}"
    raise PuppetError(reason)
