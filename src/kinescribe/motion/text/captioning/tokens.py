"""Sentences as a sentence model reads and writes them: lower-case words, with no punctuation."""

import re

START, END, UNKNOWN = 0, 1, 2
SPECIAL = ("<start>", "<end>", "<unknown>")


def tokenise(sentence: str) -> list[str]:
    return re.findall(r"\d+(?:\.\d+)+|[^\W_]+(?:'[^\W_]+)*", sentence.lower().replace("\u2019", "'"))
