"""The plain records that every other folder passes around."""
