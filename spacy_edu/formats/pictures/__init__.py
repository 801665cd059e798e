"""Output for people to look at: HTML pages, diagrams and reports."""
