"""The `puppet` command."""

from puppet.cli.main import main

__all__ = ["main"]
