"""What is made from EDUs."""
