"""The book's figure helpers: `style` for what they share, then one module per chapter.

Importing the package applies the book's Matplotlib style.
"""

from plotting.quoting import quote
from plotting.style import use_book_style

__all__ = ["quote"]

use_book_style()
