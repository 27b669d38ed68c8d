"""A URL, an e-mail address or an @name that is lost, changed or invented."""

import re

from selector.checks import prose
from selector.checks.case import Case
from selector.checks.patterns import lazy
from selector.text.clean import clean

_LINK = r"(?:https?://|ftp://|www\.)[^\s<>\"“”„«»()\[\]{}\u0600-\u06ff\u0964\u3000-\uffef]+"
_MAIL = r"(?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]*+@[A-Za-z0-9_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?"
_DOMAIN = r"(?<![\w.@-])[a-z0-9-]++\.(?:com|org|net)\b(?:/[!#-&*-;=?-Z_a-z]*)?"
_DOMAIN_HINT = re.compile(r"\.(?:com|org|net|(?<=www\.))")
_ADDRESS, _URL = lazy(f"{_LINK}|{_MAIL}|{_DOMAIN}"), lazy(_LINK)
_MOST_SOUGHT = 100


def fails(case: Case) -> bool:
    source = case.source.text
    if not ("@" in source or "://" in source or _DOMAIN_HINT.search(source)):
        return "://" in case.text and _is_invented(case.text, source)
    # Not `case.text`, in which an @ may have been taken for a mark.
    text = clean(case.raw)
    wanted = {_trim(found) for found in _ADDRESS().findall(source)}
    missing = sorted(wanted - {_trim(found) for found in _ADDRESS().findall(text)})[:_MOST_SOUGHT]
    if (
        prose.is_tokenised(text, case.source.setting.target_lang)
        or " : / / " in text
        or not case.is_like_rivals
    ):
        # Tokenisers put spaces into addresses, which readers forgive.
        packed = text.replace(" ", "").lower()
        missing = [
            address for address in missing if address not in packed or address in text.lower()
        ]
    # Some languages attach an ending, as in example.org-sivulla or example.orgのページ.
    return any(
        not re.search(rf"(?<![a-z0-9]){re.escape(a)}(?!/?[a-z0-9])", text.lower()) for a in missing
    )


def _trim(address: str) -> str:
    return address.rstrip(".,;:!?'’*`…/").lower()


def _is_invented(text: str, source: str) -> bool:
    hosts = [_trim(url).split("/")[2:3] for url in _URL().findall(text)[:_MOST_SOUGHT]]
    packed = source.replace(" ", "").lower()
    return any(host[0].removeprefix("www.") not in packed for host in hosts if host)
