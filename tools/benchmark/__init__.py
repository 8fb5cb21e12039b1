"""Timings. `python -m tools.benchmark --help` lists the parts."""
