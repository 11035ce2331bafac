"""Notebooks as data: reading, recognising, repairing and writing them, without running any."""
