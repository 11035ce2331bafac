"""Puts a submission back into the shape of the student copy, losing nothing that was typed.

The student's cells stay in the student's order. No cell can award a point, so an edited cell of
ours is restored and the student's version runs as well: it may hold an import that they need.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.notebooks import syntax
from autograder.notebooks.matching import match_cells, squeezed
from autograder.notebooks.reading import Cell, Notebook

_FENCE = re.compile(r"\A\s*```\w*\n(.*)\n```\s*\Z", re.DOTALL)
_WORD = re.compile(r"\b[^\W\d]{2,}[,.]? ")


@dataclass(frozen=True)
class Repaired:
    cells: tuple[Cell, ...]
    # What to run for each cell. Prose runs nothing.
    code: tuple[str, ...]
    repairs: tuple[str, ...]
    # A digest of all that a marker should read for each written question; empty when unanswered.
    written: dict[str, str]


def repair(notebook: Notebook, template: Notebook) -> Repaired:
    given, cells = template.cells, notebook.cells
    places = match_cells(given, cells)
    repairs = [*notebook.repairs, *_whole_notebook_repairs(notebook, template, places)]
    _adopt_written_answers(given, cells, places)
    owners = {place: index for index, place in places.items()}
    mended: list[Cell] = []
    code: list[str] = []
    stray_prose: list[str] = []
    defined: set[str] = set()

    def add(cell: Cell, gives_way: bool = False) -> None:
        source = cell.source if cell.kind == "code" else ""
        # A stub, or a cell that the student switched off, must not undo an answer typed above.
        if gives_way and defined & syntax.names_defined(source):
            source = syntax.only(source, lambda node: not syntax.names_bound(node) & defined)
        if cell.is_answer or not cell.grade_id:
            defined.update(syntax.names_defined(source))
        mended.append(cell)
        code.append(source)

    def restore_missing(index: int) -> None:
        while index < len(given) and index not in places:
            add(given[index], gives_way=given[index].is_answer)
            if given[index].grade_id:
                repairs.append(f"Cell '{given[index].grade_id}' was missing; it was restored.")
            index += 1

    restore_missing(0)
    for place, cell in enumerate(cells):
        if place not in owners:
            if cell.grade_id and any(cell.grade_id == other.grade_id for other in given):
                repairs.append(f"Cell '{cell.grade_id}' was copied; the copy was kept in place.")
            if _is_prose(cell) and all(cell.source != other.source for other in given):
                stray_prose.append(cell.source)
            add(_as_ordinary(cell))
            continue
        original = given[owners[place]]
        if original.grade_id and cell.kind != original.kind:
            repairs.append(f"Cell '{original.grade_id}' had become {cell.kind}; it was put back.")
        if original.is_answer:
            source = _FENCE.sub(r"\1", cell.source) if original.kind == "code" else cell.source
            untouched = squeezed(source) == squeezed(original.source)
            answer = replace(original, source=source, attachments=cell.attachments)
            add(answer, gives_way=untouched or cell.kind != original.kind)
        elif not _has_additions(cell, original):
            add(original)
        elif original.kind == "code":
            repairs.append(f"Cell '{original.grade_id}' was edited; both versions were run.")
            add(original)
            add(_as_ordinary(replace(cell, kind="code")))
        else:
            stray_prose.append(cell.source)
            add(_as_ordinary(replace(cell, kind="markdown")))
        restore_missing(owners[place] + 1)

    written = {}
    for cell in filter(lambda cell: cell.is_written, mended):
        stub = next(other.source for other in given if other.grade_id == cell.grade_id)
        answered = squeezed(cell.source) not in ("", squeezed(stub))
        if stray_prose and not answered:
            repairs.append(f"'{cell.grade_id}' is blank, but there is other prose to mark.")
        text = "\n".join([cell.source, *map(str, cell.attachments.values()), *stray_prose])
        digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
        written[cell.grade_id] = digest if answered or stray_prose else ""
    return Repaired(tuple(mended), tuple(code), tuple(dict.fromkeys(repairs)), written)


def _whole_notebook_repairs(
    notebook: Notebook, template: Notebook, places: dict[int, int]
) -> Iterator[str]:
    unlabelled = sum(
        template.cells[index].grade_id not in ("", notebook.cells[place].grade_id)
        for index, place in places.items()
    )
    if unlabelled:
        yield f"{unlabelled} cell(s) had lost their metadata; they were matched by content."
    kernel = notebook.metadata.get("kernelspec")
    expected = template.metadata["kernelspec"]["name"]
    if isinstance(kernel, dict) and kernel.get("name", expected) != expected:
        yield "The notebook named another kernel; it was run with the course's Python."


def _adopt_written_answers(
    given: Sequence[Cell], cells: Sequence[Cell], places: dict[int, int]
) -> None:
    """Prose that follows a written question is its answer, when the answer cell is gone."""
    for index, original in enumerate(given):
        if original.is_written and index not in places and index - 1 in places:
            for place in range(places[index - 1] + 1, len(cells)):
                if place in places.values():
                    break
                if _is_prose(cells[place]):
                    places[index] = place
                    break


def _is_prose(cell: Cell) -> bool:
    """Markdown, or words typed into a code cell as comments, a string or plain sentences."""
    if cell.kind != "code":
        return bool(cell.source.strip())
    parsed = syntax.statements(cell.source)
    quoted = len(parsed) == 1 and cell.source.lstrip().startswith(('"', "'"))
    return (quoted or not parsed) and len(_WORD.findall(cell.source[:2000])) >= 8


def _has_additions(cell: Cell, original: Cell) -> bool:
    if cell.nbgrader.get("checksum") == _checksum(cell, original):
        return False
    known = squeezed(original.source)
    lines = set(map(squeezed, cell.source.splitlines()))
    is_code = original.kind == "code"
    return any(line not in known and not (is_code and line.startswith("#")) for line in lines)


def _checksum(cell: Cell, original: Cell) -> str:
    """nbgrader's checksum of a locked cell: it shows an earlier release's cell to be unedited."""
    parts = [cell.source, cell.kind, original.is_graded, False, True, original.grade_id]
    parts += [float(original.nbgrader["points"])] if original.is_graded else []
    return hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()


def _as_ordinary(cell: Cell) -> Cell:
    kind = "code" if cell.kind == "code" else "markdown"
    return Cell(kind, cell.source, attachments=cell.attachments)
