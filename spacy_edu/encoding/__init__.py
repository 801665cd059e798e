"""The encoder: a transformer that turns words into vectors, and the heads that score them.

docs/method.md explains what it computes. The reference is benepar's `forward`, on torch. The fast
path runs BERT, RoBERTa and XLM-RoBERTa on ONNX Runtime in int8. Any other encoder runs on torch, as
does every encoder on a GPU. The fast path's choices:

- Its graph is built at each start, which keeps any runtime's format out of model folders.
- Each thread takes whole blocks, because a window's matrices are too small to share between cores.
- The feed-forward products give each piece its own scale, because a few pieces have huge values
  there. One scale for all would save 9% of the time, but more than double the rounding noise.
- Weights are scaled so that AVX2's 16-bit sums cannot overflow. The exact kernel is 15% slower,
  and 7-bit weights add half as much noise again.
"""
