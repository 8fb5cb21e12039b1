"""Clip files and exports. The writers of pictures are heavy, and are imported by name."""

from puppet.formats.clip_json import clip_from_columns, read_clip, write_clip
from puppet.formats.file_kinds import FileKind
from puppet.formats.files import blamed_on, check_input, free_name, naming
from puppet.formats.json_file import numbers, read_json
from puppet.formats.outputs import check_output, write_atomically

__all__ = [
    "FileKind",
    "blamed_on",
    "check_input",
    "check_output",
    "clip_from_columns",
    "free_name",
    "naming",
    "numbers",
    "read_clip",
    "read_json",
    "write_atomically",
    "write_clip",
]
