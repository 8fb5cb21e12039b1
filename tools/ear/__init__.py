"""Training the small network that hears mouth shapes."""
