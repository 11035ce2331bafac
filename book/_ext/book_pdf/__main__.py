"""Bring the site up to date and print it: PYTHONPATH=book/_ext python -m book_pdf"""

import sys

from build_site import ROOT, build_site
from page_audit import find_chromium, launch

from .document import read_book
from .printing import PrintError, print_book

TARGET = ROOT / "_build" / "pdf" / "machine-learning-derived.pdf"


def main() -> None:
    chromium = find_chromium()
    if chromium is None:
        sys.exit("The PDF needs Chromium: install it, or run .venv/bin/playwright install chromium")
    site = build_site()
    if site is None:
        sys.exit("The site did not build: see the messages above.")
    try:
        with launch(chromium) as browser:
            pages = print_book(browser, read_book(site), TARGET)
    except PrintError as error:
        sys.exit(f"The PDF was not written: {error}")
    print(f"The book is at {TARGET} ({pages} pages)")


if __name__ == "__main__":
    main()
