"""The `spacy-edu` command: one module a subcommand."""
