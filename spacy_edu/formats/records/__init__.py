"""Formats with a record or a row for each text, EDU or chunk: JSON Lines, CSV and TSV."""
