"""Finds the encoding of bytes that do not state theirs."""

from collections.abc import Sequence


def likeliest_encoding(data: bytes, candidates: Sequence[str]) -> str | None:
    """The candidate that reads `data` best, or None if it is text in none of them.

    A few names say little about their language, so the first candidate wins a tie.
    """
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=list(candidates), preemptive_behaviour=False)
    best = matches.best()
    if best is None:
        return None
    tied = (match for match in matches if match.chaos <= best.chaos)
    if any(candidates[0] in match.could_be_from_charset for match in tied):
        return candidates[0]
    return best.encoding
