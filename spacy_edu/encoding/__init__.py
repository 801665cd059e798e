"""From words to vectors and head scores, on ONNX Runtime or torch."""
