"""Giving a bare head influence zones, a jaw, lids and a neck. The built-in heads use it too."""
