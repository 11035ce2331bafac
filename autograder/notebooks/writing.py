"""Lays cells out as the JSON of a notebook."""

from collections.abc import Iterable
from typing import Any

from autograder.notebooks.reading import Cell


def cell_json(cell: Cell, cell_id: str, outputs: Iterable[Any] = ()) -> dict[str, Any]:
    document: dict[str, Any] = {
        "cell_type": cell.kind,
        "id": cell_id,
        "metadata": cell.metadata,
        "source": cell.source,
    }
    if cell.kind == "code":
        document |= {"execution_count": None, "outputs": list(outputs)}
    elif cell.attachments:
        document["attachments"] = cell.attachments
    return document


def notebook_json(cells: Iterable[dict[str, Any]], metadata: dict[str, Any]) -> dict[str, Any]:
    return {"cells": list(cells), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
