"""nbgrader's settings for this course. Add your own below the last line.

If this file fails to load, nbgrader falls back on folders that do not exist here, and so never
runs a student's code unconfined.
"""

from pathlib import Path

from autograder.nbgrader_plugins.config import configure

c = get_config()  # noqa: F821
configure(c, Path(__file__).resolve().parent)
