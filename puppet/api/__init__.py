"""The jobs that scripts, commands and the studio share. Their public names are in `puppet`."""
