"""A term of the source whose required translation is missing."""

from selector.checks.case import Case


def fails(case: Case) -> bool:
    source = case.source
    if (glossary := source.setting.glossary) is None:
        return False
    if "terms" not in source.memo:
        source.memo["terms"] = glossary.find(source.text, source.setting.source_lang)
    return bool(source.memo["terms"]) and not glossary.is_kept(source.memo["terms"], case.text)
