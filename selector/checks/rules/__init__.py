"""The checks that can be exact. `rule.py` says what a rule is, and `scanner.py` runs them."""

from selector.checks.rules import address, code, debris, layout, number, placeholders, signs, tags

# Where two rules match at the same place, the first takes it.
RULES = (
    debris.MESSAGES,
    debris.WRAPPERS,
    code.COMMANDS,
    debris.SPECIAL_TOKENS,
    debris.ENTITIES,
    debris.MOJIBAKE,
    address.RULE,
    placeholders.VERBATIM,
    placeholders.UNDERSCORED,
    placeholders.PRINTF,
    placeholders.VARIABLES,
    placeholders.BRACES,
    tags.RULE,
    signs.MARKDOWN,
    signs.EMPHASIS,
    signs.ACCELERATOR,
    signs.EMOJI,
    signs.LISTS,
    layout.RULE,
    number.RULE,
)
