"""Any function over a stream, in shards: in this process, in several, or on a Dask cluster."""
