"""The engine, and the ways to run it over a stream of documents: here, in processes or on Dask."""
