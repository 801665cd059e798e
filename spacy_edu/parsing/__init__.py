"""Everything that touches benepar or torch. The networks load on first use, as that is slow."""
