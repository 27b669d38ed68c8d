"""TER's edits, by a greedy search that is far quicker than sacrebleu's and rarely differs."""

from rapidfuzz.distance import Levenshtein

_LONGEST_SEARCH = 200  # Words. In longer texts, shifts are not looked for.


def count_edits(output: list[str], wanted: list[str]) -> int:
    """A shift moves a run of wrong words to where the translation has them, and is one edit."""
    shifts, distance = 0, Levenshtein.distance(output, wanted)
    while distance > 1 and len(output) <= _LONGEST_SEARCH:
        tried = [(Levenshtein.distance(each, wanted), each) for each in _shifted(output, wanted)]
        if not tried or min(tried)[0] >= distance:
            break
        (distance, output), shifts = min(tried), shifts + 1
    return shifts + distance


def _shifted(output: list[str], wanted: list[str]) -> list[list[str]]:
    wrong: list[int] = []  # Places in `output`.
    missing: dict[str, list[tuple[int, int]]] = {}  # By word: its places in `wanted` and `output`.
    for edit in Levenshtein.editops(output, wanted):
        tag, here, there = edit.tag, edit.src_pos, edit.dest_pos
        if tag != "insert":
            wrong.append(here)
        if tag != "delete":
            missing.setdefault(wanted[there], []).append((there, here))
    found = []
    for start in wrong:
        for there, to in missing.get(output[start], ()):
            size = 1
            while output[start + size :][:1] == wanted[there + size :][:1] != []:
                size += 1
            rest = output[:start] + output[start + size :]
            to -= min(size, max(0, to - start))
            found.append(rest[:to] + output[start : start + size] + rest[to:])
    return found
