"""Takes: making, keeping, replaying and exporting them."""
