"""Feeding damaged files and packets to the parsers, under caps on time and memory."""
