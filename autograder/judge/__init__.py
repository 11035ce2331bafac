"""Scores one notebook: runs it in a worker, then puts the hidden checks to it from outside."""
