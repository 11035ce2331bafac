"""Takes in what a class handed in, and keeps it."""
