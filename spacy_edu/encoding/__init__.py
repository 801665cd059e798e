"""The encoder: a transformer that turns words into vectors, and the heads that score them.

It runs on ONNX Runtime or on torch. docs/method.md explains what it computes, and docs/internals.md
how it is made fast.
"""
