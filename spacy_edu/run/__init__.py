"""Runs the engine over a stream of documents: in this process, in several, or on Dask."""
