"""The experiments of Feng & Hirst (2014), and its future work. docs/accuracy.md runs them."""
