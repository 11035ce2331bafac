"""Runs hidden checks on notebooks and grades a class into nbgrader's gradebook."""
