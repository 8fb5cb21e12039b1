"""Making the pictures that the classic tracker learns from, and fitting its arrays."""
