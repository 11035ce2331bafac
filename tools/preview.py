"""Build some pages of the book, check them in Chromium, and save screenshots to read."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, Page, ViewportSize

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "book" / "_ext"))

from build_site import ROOT, build_preview
from page_audit import DESKTOP, PHONE, clipped_on_a_phone, find_chromium, launch, visit

VIEWS: dict[str, tuple[ViewportSize, Literal["light", "dark"]]] = {
    "light": (DESKTOP, "light"),
    "dark": (DESKTOP, "dark"),
    "phone": (PHONE, "light"),
}
SLICE_HEIGHT = 1900
NOTHING_FLOATS = """
  html { scroll-behavior: auto !important }
  .bd-header-article, .bd-header { position: static !important }
  #pst-back-to-top { display: none !important }
"""


def save_slices(page: Page, stem: Path) -> int:
    """Photograph the article, with its solutions unfolded. Return the number of slices."""
    page.add_style_tag(content=NOTHING_FLOATS)
    page.evaluate("document.querySelectorAll('details.sd-dropdown').forEach(e => e.open = true)")
    width = page.evaluate("innerWidth")
    page.set_viewport_size({"width": width, "height": SLICE_HEIGHT})
    box = page.locator("article.bd-article").bounding_box()
    assert box is not None
    tops = range(0, int(box["y"] + box["height"]), SLICE_HEIGHT - 40)
    for number, top in enumerate(tops, start=1):
        offset = top - page.evaluate("top => (scrollTo(0, top), scrollY)", top)
        page.screenshot(
            path=f"{stem}-{number:02}.png",
            clip={"x": box["x"], "y": offset, "width": box["width"], "height": SLICE_HEIGHT},
        )
    return len(tops)


def inspect(browser: Browser, site: Path, name: str, view: str, shots: Path | None) -> list[str]:
    with visit(browser, (site / "book" / f"{name}.html").as_uri(), *VIEWS[view]) as opened:
        if shots:
            stem = shots / f"{name}-{view}"
            print(f"Screenshots: {stem}-01.png to -{save_slices(opened.page, stem):02}.png")
        return opened.problems + clipped_on_a_phone(opened.page)


def run_download(notebook: Path) -> list[str]:
    import nbformat
    from course_site.execution import execute

    with tempfile.TemporaryDirectory() as empty:
        problem = execute(nbformat.read(notebook, as_version=4), Path(empty), timeout=300)
    return [f"the download does not run alone: {problem}"] if problem else []


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", metavar="PAGE", help="05-kmeans or book/05-kmeans.md")
    parser.add_argument("--light", action="store_true", help="desktop, light (the default)")
    parser.add_argument("--dark", action="store_true", help="desktop, dark")
    parser.add_argument("--phone", action="store_true", help="375 pixels wide")
    parser.add_argument("--no-shots", action="store_true", help="check, but take no screenshots")
    parser.add_argument("--no-browser", action="store_true", help="only build")
    parser.add_argument("--download", action="store_true", help="run each lab's download alone")
    arguments = parser.parse_args()
    arguments.pages = list(dict.fromkeys(Path(page).stem for page in arguments.pages))
    for name in arguments.pages:
        if not (ROOT / "book" / f"{name}.md").is_file():
            parser.exit(2, f"There is no page book/{name}.md\n")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    site = build_preview(arguments.pages)
    if site is None:
        print("The preview did not build: see the messages above.", file=sys.stderr)
        return 1
    print(f"Pages: {site / 'book'}")
    problems: list[str] = []
    if arguments.download:
        for notebook in sorted(site.glob("notebooks/*.ipynb")):
            problems += [f"{notebook.stem}: {problem}" for problem in run_download(notebook)]
    if not arguments.no_browser:
        executable = find_chromium()
        if executable is None:
            print("Chromium is not installed: install it, or pass --no-browser.", file=sys.stderr)
            return 1
        shots = None if arguments.no_shots else site.parent / "shots"
        if shots:
            shutil.rmtree(shots, ignore_errors=True)
        views = [view for view in VIEWS if getattr(arguments, view)] or ["light"]
        with launch(executable) as browser:
            for name in arguments.pages:
                for view in views:
                    found = inspect(browser, site, name, view, shots)
                    problems += [f"{name}: {problem}" for problem in found]
    print("\n".join(dict.fromkeys(problems)) or "No problems found.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
