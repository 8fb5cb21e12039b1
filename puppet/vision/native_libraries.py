"""Loads the native libraries that clash on macOS, before any other module of the package does."""

from puppet.quiet import import_ffmpeg_libraries

import_ffmpeg_libraries()
