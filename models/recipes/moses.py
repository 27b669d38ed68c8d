"""`python -m models.recipes.moses` rebuilds the tokeniser's lists, from the sacremoses package."""

import json
from typing import Any

from sacremoses import MosesTokenizer, NonbreakingPrefixes, Perluniprops
from sacremoses.indic import NUKTAS, VIRAMAS

from selector.text.moses import ABBREVIATIONS, ALPHABETS


def alphabets() -> dict[str, str]:
    """By Perl's names for them. Moses counts the Indic viramas and nuktas among the letters."""
    names = "IsAlpha", "IsAlnum", "IsN", "Han", "Hiragana", "Katakana"
    found = {name: "".join(Perluniprops().chars(name)) for name in names}
    found["IsAlpha"] += "".join([*VIRAMAS, *NUKTAS])
    return found


def abbreviations() -> dict[str, str]:
    """By language, a line each, without those that keep their stop only before a number."""
    found = {}
    for lang in sorted(set(NonbreakingPrefixes().available_langs.values())):
        tokenizer: Any = MosesTokenizer(lang)
        always = set(tokenizer.NONBREAKING_PREFIXES) - set(tokenizer.NUMERIC_ONLY_PREFIXES)
        found[lang] = "\n".join(sorted(always))
    return found


if __name__ == "__main__":
    for path, lists in ((ALPHABETS, alphabets()), (ABBREVIATIONS, abbreviations())):
        path.write_text(json.dumps(lists, ensure_ascii=False, indent=0) + "\n", "utf-8")
