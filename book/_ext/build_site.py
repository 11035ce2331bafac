"""Build the site into _build/html. Any warning, failing cell or output on stderr fails it."""

import argparse
import getpass
import hashlib
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]


def toc_pages(root: Path = ROOT) -> list[str]:
    """The names of the pages in _toc.yml, in reading order."""
    from sphinx_external_toc.parsing import parse_toc_yaml

    return [Path(docname).name for docname in parse_toc_yaml(root / "_toc.yml")]


def build_site(root: Path = ROOT) -> Path | None:
    """Bring the site up to date. Return its folder, or None if the build failed."""
    build = root / "_build"
    build.mkdir(exist_ok=True)
    stamp = build / ".last-good-build"
    with FileLock(build / ".lock"):
        # Sphinx warns about a page only while reading it, so it must forget a failed build.
        setup = _setup_digest(root)
        if not stamp.exists() or stamp.read_text() != setup:
            _forget_rendering(build)
        stamp.unlink(missing_ok=True)
        if not _run_sphinx(root, build, root / "_toc.yml", {}):
            return None
        stamp.write_text(setup)
    return build / "html"


def preview_folder(pages: Sequence[str], root: Path = ROOT) -> Path:
    """A temporary folder that belongs to this user, this copy of the book and these pages."""
    home = Path(tempfile.gettempdir()) / f"mlcourse-preview-{getpass.getuser()}"
    home.mkdir(mode=0o700, exist_ok=True)
    key = hashlib.sha256(repr((root, list(pages))).encode()).hexdigest()[:8]
    return home / f"{pages[0]}-{key}"


def build_preview(pages: Sequence[str], root: Path = ROOT) -> Path | None:
    """Build only these pages. Return their site's folder, or None if the build failed."""
    build = preview_folder(pages, root)
    build.mkdir(exist_ok=True)
    first, *rest = docnames = [f"book/{page}" for page in pages]
    toc: dict[str, Any] = {"format": "jb-book", "root": first}
    if rest:
        toc["chapters"] = [{"file": docname} for docname in rest]
    overrides = {
        "course_preview": True,
        "include_patterns": [f"{docname}.md" for docname in docnames],
        "nb_execution_cache_path": str(build.parent / "cache"),
    }
    with FileLock(build / ".lock"):
        _forget_rendering(build)
        (build / "_toc.yml").write_text(yaml.safe_dump(toc))
        return build / "html" if _run_sphinx(root, build, build / "_toc.yml", overrides) else None


def _setup_digest(root: Path) -> str:
    """A digest of the files that affect how every page is rendered."""
    extensions = (root / "book" / "_ext").rglob("*")
    files = sorted(path for path in extensions if path.is_file() and path.suffix != ".pyc")
    files = [path for path in files if path.parent.name != "book_pdf"]  # it only reads the site
    files += [root / "_config.yml", root / "_toc.yml"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _forget_rendering(build: Path) -> None:
    """Remove what Sphinx made, and keep the executed outputs."""
    for name in (".doctrees", "html", "jupyter_execute"):
        shutil.rmtree(build / name, ignore_errors=True)


def _run_sphinx(root: Path, build: Path, toc: Path, overrides: dict[str, Any]) -> bool:
    from jupyter_book.sphinx import build_sphinx

    status = build_sphinx(
        root,
        build / "html",
        path_config=root / "_config.yml",
        noconfig=True,
        confoverrides={"external_toc_path": str(toc), "latex_individualpages": False, **overrides},
        force_all=True,  # an unchanged page may link to a label that has gone
        warningiserror=True,
        keep_going=True,
        quiet=True,
    )
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cold", action="store_true", help="execute every page again")
    if parser.parse_args().cold:
        shutil.rmtree(ROOT / "_build" / ".jupyter_cache", ignore_errors=True)
        _forget_rendering(ROOT / "_build")
    site = build_site()
    if site is None:
        print("The site did not build: see the messages above.", file=sys.stderr)
        return 1
    print(f"The site is at {site / 'index.html'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
