"""Loading a model by its name or from its folder, and making it ready to run."""
