"""The words that headers of glossaries are made of, in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SOURCE = _words("source src original quelle ausgangssprache källa källspråk origen")
TARGET = _words(
    "target targets tgt trg translation translations translated ziel zielsprache übersetzung "
    "mål målspråk översättning cible traduction destino traducción"
)
TERM = _words("term terms text word phrase begriff benennung terme término")  # Alone, the source.
# A column about the terms of a language, such as `German (definition)`, does not hold them.
NOTES = _words(
    "note notes comment comments definition description context example status pos forbidden"
)
VARIETIES = _words("us uk american british brazilian european canadian simplified traditional")

# A language that is not here is still known by its code, if it is one of the two in use.
_NAMES = """
ar arabic arabisch arabe العربية
bg bulgarian български
bn bengali বাংলা
ca catalan català
cs czech tschechisch čeština
da danish dänisch danska dansk
de german deutsch tyska allemand alemán tedesco duits
el greek griechisch ελληνικά
en english englisch engelska engelsk anglais inglés inglês inglese engels английский 英语 英語
es spanish spanisch spanska espagnol español
et estonian eesti
fa persian farsi فارسی
fi finnish finnisch finska suomi
fr french französisch franska français francés francese
he hebrew עברית
hi hindi हिन्दी
hr croatian hrvatski
hu hungarian ungarisch magyar
id indonesian
is icelandic íslenska
it italian italienisch italienska italien italiano
ja japanese japanisch japonais 日本語
ko korean koreanisch 한국어
lt lithuanian lietuvių
lv latvian latviešu
ms malay
nb norwegian norwegisch norska norsk
nl dutch niederländisch néerlandais nederlands
pl polish polnisch polski
pt portuguese portugiesisch portugais português
ro romanian română
ru russian russisch ryska russe русский
sk slovak slovenčina
sl slovenian slovene slovenščina
sr serbian srpski српски
sv swedish schwedisch svenska suédois
ta tamil தமிழ்
th thai ไทย
tr turkish türkisch türkçe
uk ukrainian українська
ur urdu اردو
vi vietnamese
zh chinese chinesisch chinois 中文
"""
LANGUAGES = {
    name: code for code, *names in map(str.split, _NAMES.strip().split("\n")) for name in names
}
CODES = frozenset(LANGUAGES.values())
