"""Hair: a cap that covers the scalp, and locks laid over it."""
