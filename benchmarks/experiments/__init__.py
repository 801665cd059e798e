"""The experiments of Feng & Hirst (2014), and its future work: `python -m benchmarks.experiments`."""
