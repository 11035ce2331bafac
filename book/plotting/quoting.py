"""Carry computed values into a page's prose."""

import numpy as np
from IPython.display import display

# MyST-NB's glue format. Writing it here saves every page from importing Sphinx.
_HIDDEN = "application/papermill.record/"


def quote(**values: float | str | np.generic) -> None:
    """After `quote(best=927.487)`, the role {glue:text}`best:.1f` reads 927.5."""
    for name, value in values.items():
        plain = value.item() if isinstance(value, np.generic) else value
        if not isinstance(plain, int | float | str):
            raise TypeError(f"quote() takes numbers and strings, but {name} is {type(value)}")
        metadata = {"scrapbook": {"name": name, "mime_prefix": _HIDDEN}}
        display({f"{_HIDDEN}text/plain": repr(plain)}, raw=True, metadata=metadata)
