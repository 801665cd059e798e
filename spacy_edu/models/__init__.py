"""The shipped weights, and loading a model by name."""
