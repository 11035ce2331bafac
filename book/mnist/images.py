"""Save misread images as PNG files whose names say what went wrong."""

from itertools import islice
from pathlib import Path

from matplotlib.image import imsave

from .errors import MnistError
from .idx import Split

ENLARGEMENT = 8


def prepare_folder(folder: Path) -> None:
    """Create `folder`, refusing one where two runs' images would mix."""
    if folder.is_file():
        raise MnistError(f"{folder} is a file, not a folder for the misread images")
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.glob("*-true-*-read-*.png")):
        raise MnistError(f"{folder} already holds misread images; empty it or use another folder")


def save_misread(test: Split, misreadings: dict[int, str], limit: int, folder: Path) -> int:
    """Save the first `limit` misread images, black on white, and return how many were saved."""
    count = min(limit, len(misreadings))
    for index, reading in islice(misreadings.items(), count):
        pixels = test.images[index].repeat(ENLARGEMENT, axis=0).repeat(ENLARGEMENT, axis=1)
        name = f"{index:05d}-true-{test.labels[index]}-read-{reading}.png"
        imsave(folder / name, pixels, cmap="gray_r", vmin=0, vmax=255)
    return count
