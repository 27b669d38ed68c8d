"""URLs, e-mail addresses, domains and @names."""

import re
from collections.abc import Iterator

from selector.checks.rules.rule import Item, Matches, Rule, Text, doubtful, word_before
from selector.text.clean import clean

_HOST = r"[A-Za-z0-9-]{1,63}+(?:\.[A-Za-z0-9-]{1,63}(?=\.[A-Za-z0-9])){0,9}"
_IN_PATH = r"""[^\s\0<>"“”„«»()\[\]{}\u0964\u060c\u200e\u200f\u3000-\u303f\uff00-\uffef]"""
_PATH = rf"(?::[0-9]{{1,5}})?(?:[/?#](?:{_IN_PATH}|\({_IN_PATH}{{1,60}}+\))*+)?"
# Without a scheme or www, only these endings tell a domain from a file's name or a missing space.
_COUNTRIES = "eu|uk|de|fr|es|nl|se|dk|fi|cz|ch|ru|ua|jp|cn|kr|br|au|ca"
_COMMON = f"com|org|net|edu|gov|int|info|io|dev|app|{_COUNTRIES}"
_LABELS = r"(?:[A-Za-z0-9-]{1,63}+\.){0,9}"
_PATTERNS = [
    rf":(?<=[A-Za-z]:)//(?:{_HOST}\.[A-Za-z]++(?![0-9])|[A-Za-z0-9.-]*+){_PATH}",
    rf"\.(?<=[Ww]{{3}}\.){_HOST}\.[A-Za-z]++{_PATH}",
    rf"\.(?<=[A-Za-z0-9]\.){_LABELS}(?:{_COMMON})(?![A-Za-z0-9]|\.[A-Za-z]|[\w.+-]{{0,64}}@){_PATH}",
    rf"@(?<=[A-Za-z0-9_]@){_HOST}\.[A-Za-z]++",
    r"@(?<![A-Za-z0-9_@%]@)\w{1,60}+",
]
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# What a language may attach: a word with no space before it, or an ending after ' or -.
_ATTACHED = re.compile(rf"[{_UNSPACED}].*|['’][^\W\d]{{1,8}}$")
_ENDING = re.compile(r"-[^\W\d]{1,12}$")
_AFTER_WORD = re.compile(rf"(?<=[A-Za-z0-9])(?:{_ATTACHED.pattern})")
_STOPS = ".,;:!?'’*`…/"


def _read(matches: Matches, text: Text) -> Iterator[Item]:
    found = set()
    for match in matches:
        written = word_before(match, "._+-").lstrip("._+-") + match[0]
        start, slash, path = clean(written).rstrip(_STOPS).replace("://", ":", 1).partition("/")
        whole = start.lower() + slash + path  # Case counts only in a path.
        # Only in a script with spaces can an address be seen to end in other letters.
        is_spaced = " " in text.raw and text.locale.language not in ("zh", "ja", "th")
        bare = (_AFTER_WORD if is_spaced or whole[0] == "@" else _ATTACHED).sub("", whole)
        is_link = match[0][0] == ":" or start.lower().startswith("www.")
        is_name = match[0][0] == "." and not is_link and not start.islower()  # As Amazon.com is.
        is_name |= is_link and "." not in start  # As in smb://server/share, which is an example.
        found.add(Item(bare.rstrip(_STOPS), written.rstrip(_STOPS), not is_name, False))
        found |= {doubtful(each) for each in (whole, _ENDING.sub("", bare))}
        # A translator may complete an address, but not invent one.
        host = start.lower().rpartition(":")[2].removeprefix("www.")
        found.add(Item(("host", host), host, False, "." in host and (is_link or "@" in host)))
    yield from sorted(found, key=repr)


RULE = Rule("address", _PATTERNS, _read, takes_word=True)
