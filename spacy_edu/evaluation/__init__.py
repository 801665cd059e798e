"""Scoring EDUs and discourse trees against gold ones, and explaining a segmenter's decisions."""
