"""Writing avatar files: a rigged head, and a skin to paint on."""

import warnings
from pathlib import Path

from puppet.api.look import FilePath
from puppet.api.scene import Scene
from puppet.avatar.dressing import skin_template
from puppet.avatar.gltf.writer import zone_rig_glb
from puppet.errors import PuppetError
from puppet.formats import FileKind, check_output, naming, write_atomically
from puppet.formats.png import save_png
from puppet.rigging.opening import rig_file


def rig(mesh: FilePath, output: FilePath, *, overwrite: bool = False) -> None:
    """Give a bare head feature points and influence zones, and save it as a GLB."""
    mesh, output = Path(mesh), Path(output)
    _check_extension(output, ".glb")
    check_output(output, FileKind.RIG, [mesh], overwrite)
    rigged, problems = rig_file(mesh)
    with write_atomically(output, FileKind.RIG, overwrite) as draft:
        draft.write_bytes(zone_rig_glb(rigged))
    for line in (*rigged.lacks, *problems):
        warnings.warn(f"{output} cannot {line}", stacklevel=2)


def write_template(scene: Scene, output: Path, lines: bool, overwrite: bool) -> None:
    _check_extension(output, ".png")
    check_output(output, FileKind.EXPORT, scene.look.files, overwrite)
    worn = scene.rig
    with naming(Path(scene.look.avatar or "")):
        picture = skin_template(worn, lines)
    with write_atomically(output, FileKind.EXPORT, overwrite) as draft:
        save_png(picture, draft, editable=True)


def _check_extension(output: Path, extension: str) -> None:
    if output.suffix.lower() != extension:
        raise PuppetError(f"{output}: the name must end in {extension}")
