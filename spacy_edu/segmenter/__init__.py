"""The two-pass CRF of Feng & Hirst (2014). It imports neither spaCy nor torch."""
