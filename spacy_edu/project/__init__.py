"""The steps of project.yml for which spaCy has no command. They are not public API."""
