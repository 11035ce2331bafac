"""Grades a class: marks each submission in parallel, and stores the results in one place."""
