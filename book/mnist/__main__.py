"""Entry point of `python -m book.mnist`."""

from .cli import main

raise SystemExit(main())
