"""Fitting encoders and CRFs, on plain records."""
