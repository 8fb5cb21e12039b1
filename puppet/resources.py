"""Where the files that ship with Puppet are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds them inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "shaders").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
SHADERS = _ROOT / "shaders"
HEADS = ASSETS / "heads"
HEAD_NAMES = ("ada", "theo", "hana", "pip")
DEFAULT_AVATAR = HEAD_NAMES[0]
