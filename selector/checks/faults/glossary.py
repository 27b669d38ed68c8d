"""A term of the source whose required translation is missing."""

from selector.checks.case import Case
from selector.checks.counts import Count, Counts


def suspect(c: Counts) -> Count:
    return c.source_size > 0


def fails(case: Case) -> bool:
    source = case.source
    if (glossary := source.setting.glossary) is None:
        return False
    terms = source.once(glossary.find, source.text, source.setting.source_lang)
    return bool(terms) and not glossary.is_kept(terms, case.text)
