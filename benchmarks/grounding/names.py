"""Names, and he and she, against the model-labelled TV-AD sentences of `names.csv`.

Nearly all the names are common first names. The labels were written before the rules, by the model that then wrote the
rules. Nothing was tuned on these episodes.
"""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Result
from kinescribe.film.grounding.script.aliases import Name
from kinescribe.film.grounding.script.recogniser import Recogniser
from kinescribe.progress import silent
from kinescribe.training.film.data.simulation.episodes import read_episodes


def score(data: Path) -> Iterator[Result]:
    """A name is right if its words are exactly the label's, titles included."""
    with Path(__file__).with_name("names.csv").open(newline="", encoding="utf-8") as file:
        labels = {int(row["row"]): row for row in csv.DictReader(file)}
    recogniser = Recogniser(None)
    for with_cast, how in ((True, "with the cast lists"), (False, "with no cast")):
        counts = Counter()
        for episode in read_episodes(data, recogniser, silent, with_cast, only="test"):
            for row, sentence in zip(episode.rows, episode.script.sentences, strict=True):
                if row in labels:
                    counts += _counted(sentence, episode.script.roles, labels[row])
        found = f"{counts['right']} right of {counts['found']} found and {counts['true']} labelled"
        yield Result(f"Name F1, {how}", 2 * counts["right"] / (counts["found"] + counts["true"]), 0.95, found)
        for what, total in (("precision", "linked"), ("recall", "settled")):
            detail = f"{counts['resolved']} of {counts[total]}"
            yield Result(f"He and she, {how}: {what}", counts["resolved"] / counts[total], None, detail)


def _counted(sentence, roles, label) -> Counter:
    """Pronouns that the text leaves open count neither way."""
    words = [(sentence.text[slice(*reference.span)], reference) for reference in sentence.references]
    found = Counter(text for text, reference in words if reference.form == "name")
    true = Counter(filter(None, label["names"].split("|")))
    counts = Counter(right=(found & true).total(), found=found.total(), true=true.total())
    pronouns = [reference for text, reference in words if text.lower() in ("he", "she")]
    for reference, meant in zip(pronouns, filter(None, label["he_and_she"].split("|")), strict=True):
        counts["settled"] += meant not in "?-"
        if meant != "?" and reference.role is not None:
            counts["linked"] += 1
            counts["resolved"] += meant != "-" and set(Name.of(meant).words) <= set(
                Name.of(roles[reference.role].name).words
            )
    return counts
