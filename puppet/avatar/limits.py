"""How large an avatar may be. Each limit is several times what real avatars need."""

from puppet.errors import PuppetError

MAX_FILE_BYTES = 256 * 2**20  # with the files that it names
MAX_JSON_BYTES = 32 * 2**20
MAX_NODES = 20_000
MAX_PARTS = 2_000
MAX_VERTICES = 1_000_000
MAX_VERTICES_TO_RIG = 300_000
MAX_TRIANGLES = 2_000_000
MAX_MORPHS = 5_000
MAX_COLLIDERS = 1_000
MAX_NUMBERS = 300_000_000  # once unpacked, counting each time that they are used
MAX_TEXELS = 400_000_000


def within(amount: int, limit: int, what: str) -> int:
    if amount > limit:
        raise PuppetError(f"it has {amount:,} {what}, and the limit is {limit:,}")
    return amount
