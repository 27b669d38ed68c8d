"""A URL, an e-mail address or an @name that is lost, changed or invented."""

import re

from selector.checks import surface
from selector.checks.case import Case
from selector.checks.counts import GLUED, SIGN, Count, Counts
from selector.checks.patterns import lazy
from selector.text.clean import clean

_LINK = r"(?i:https?://|ftp://|www\.)[^\s<>\"“”„«»()\[\]{}\u0600-\u06ff\u0964\u3000-\uffef]+"
_MAIL = r"(?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]*+@[A-Za-z0-9_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?"
_DOMAIN = r"(?<![\w.@-])[a-z0-9-]++\.(?:com|org|net)\b(?:/[!#-&*-;=?-Z_a-z]*)?"
_DOMAIN_HINT = re.compile(r"\.(?:com|org|net|(?<=www\.))")
_ADDRESS = lazy(f"{_LINK}|{_MAIL}|{_DOMAIN}")
_MOST_SOUGHT = 100


def suspect(c: Counts) -> Count:
    return (c.flags & GLUED > 0) | (c.source_flags & (SIGN | GLUED) > 0)


def fails(case: Case) -> bool:
    source = case.source.text
    if not ("@" in source or "://" in source or _DOMAIN_HINT.search(source)):
        return "://" in case.text and _is_invented(case.text, source)
    text = clean(case.raw)  # Not `case.text`, in which an @ may have been taken for a mark.
    missing = sorted(_addresses(source) - _addresses(text))[:_MOST_SOUGHT]
    is_split = surface.is_tokenised(text, case.source.setting.target_lang) or " : / / " in text
    if is_split or case.unshared > 20:
        # Readers forgive spaces in an address if the text is tokenised, or worded unlike a rival.
        lower = text.lower()
        packed = lower.replace(" ", "")
        missing = [each for each in missing if each.lower() not in packed or each.lower() in lower]
    # Some languages attach an ending, as in example.org-sivulla or example.orgのページ.
    return any(
        not re.search(rf"(?<![a-z0-9]){re.escape(each)}(?![/.]?[a-z0-9])", text) for each in missing
    )


def _addresses(text: str) -> set[str]:
    """Each without the punctuation after it. Case counts only in a path."""
    found = (each.rstrip(".,;:!?'’*`…/") for each in _ADDRESS().findall(text))
    return {each if "/" in each.replace("//", "") else each.lower() for each in found}


def _is_invented(text: str, source: str) -> bool:
    hosts = [url.split("/")[2] for url in _addresses(text) if "://" in url][:_MOST_SOUGHT]
    packed = source.replace(" ", "").lower()
    return any(host.lower().removeprefix("www.") not in packed for host in hosts)
