"""Commands, paths and identifiers. They belong to no language, so copying them is right."""

from selector.checks.rules.rule import Rule

_TOOLS = (
    "sudo|git|npm|npx|yarn|pip3?|apt|apt-get|brew|docker|kubectl|curl|wget|ssh|cd|ls|rm|mv|cp"
    "|mkdir|chmod|chown|grep|python3?|cargo|systemctl|conda|echo"
)
_REST = r"[!-+\--~ ]*+(?<![.!?:])(?=\0)"  # ASCII to the end of the text, and no sentence.
_PATTERNS = [
    rf"\0(?:[$>#] )?(?:{_TOOLS}) {_REST}",
    rf"\0[a-z]{{2,20}}+(?: [a-z]{{2,20}}+)? (?:--?[a-z]|[~.]{{0,2}}/){_REST}",
    r"\0(?:SELECT|INSERT|UPDATE|DELETE|CREATE) [ -~]{0,200}?\b(?:FROM|INTO|SET|TABLE) [ -~]*+",
    r"\0(?:import [a-z_.]++(?: as \w++)?|from [a-z_.]++ import [\w, ]++)(?=\0)",
    r"-(?<![\w-]-)-[a-z][a-z-]{1,40}+",
    r"/(?<![\w/<]/)[a-z.][A-Za-z0-9_.-]{0,60}+/[A-Za-z0-9_./-]{0,200}+",
    r"\((?<=[A-Za-z_]\()\)",
]

COMMANDS = Rule(None, _PATTERNS)
