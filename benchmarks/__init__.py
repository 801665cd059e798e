"""Measurements of the product. Run each from the project's folder, with `python -m`."""
