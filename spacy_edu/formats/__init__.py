"""File formats: one module each, behind the table in `catalogue`."""
