"""The words that the n-gram scores count: those of the COCO caption scorer, without its Java tokeniser."""

import re

_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2026", "''\"\",,.")
_CLITIC = r"(?:n't|'(?:s|m|d|re|ve|ll))(?![^\W_])"
_RUN = rf"(?:(?!{_CLITIC})[^\W_])+"
_TOKEN = re.compile(
    rf"""
      </?[a-z][\w:.-]*>                              # a tag, such as <unk>
    | {_CLITIC}
    | \b(?:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))
    | \b(?:etc|vs|mr|mrs|dr|ft)\.
    | \b(?:[a-z]\.){{2,}}(?![^\W_])                  # e.g.
    | \d*(?:[.,:]\d+)+
    | [a-z][a-z\d]*(?:[.!?][a-z][a-z\d]*)+           # a full stop with no space after it doesn't end a word
    | (?:[dol]'(?=[^\W_]{{2}}))?{_RUN}(?:[-_/]{_RUN})*
    | [!?]{{2,}}
    | [^\s"'`.,:;!?-]
    """,
    re.VERBOSE,
)


def treebank_words(sentence: str) -> list[str]:
    """Penn Treebank tokens in lower case, without quotes or sentence punctuation. Brackets count, as in COCO."""
    return _TOKEN.findall(sentence.lower().translate(_PLAIN_MARKS))
