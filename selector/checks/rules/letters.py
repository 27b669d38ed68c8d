"""Letters that the target language does not use. Latin ones pass anywhere, as names do."""

import re

from selector.checks import scripts
from selector.checks.rules.rule import Text

# Names and quotations may be given in their own script too.
_ASIDE = re.compile(r"""["“„«「『(（\[][^"“”„«»「」『』()（）\[\]]{1,300}["”“»」』)）\]]""")
_SYMBOL = re.compile("(?<![Α-ω])[Α-ω](?![Α-ω])")  # As in μg and α-particle.


def fault(source: Text, text: Text) -> str | None:
    """`language` for letters that come from nowhere, and `leftover` for those of the source."""
    table, prose = scripts.kinds(text.locale), _SYMBOL.sub("", text.clean)
    kinds = table(prose)
    theirs = set(source.clean)
    stray = {char for char, kind in zip(prose, kinds, strict=True) if kind == scripts.FOREIGN}
    if set(map(scripts.script, stray)) - set(map(scripts.script, theirs)):
        return "language"
    if kinds.count(scripts.OTHER_VARIANT) > kinds.count(scripts.OWN_VARIANT):
        return "language"
    left = stray.intersection(_ASIDE.sub("", prose))
    is_untranslated = not source.locale.letters.isdisjoint(map(scripts.script, left))
    if not is_untranslated or text.is_marked:
        return None
    return "untranslated" if text.clean == source.clean else "leftover"
