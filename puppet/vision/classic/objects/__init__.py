"""The Flexible Object Model: Gabor jets on a face graph, and how they change as it deforms."""
