"""Everything that touches benepar or torch. Imported on first use, as both are slow to load."""
