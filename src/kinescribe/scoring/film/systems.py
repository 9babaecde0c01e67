"""What the joint model and the baselines of §6.4 say of each clip."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinescribe.film.grounding.joint.decoding import choose, write
from kinescribe.film.grounding.joint.inputs import MOST_PREVIOUS, shown
from kinescribe.film.grounding.joint.model import JointModel
from kinescribe.film.grounding.linker.link import LinkedFilm
from kinescribe.film.grounding.linker.portrayal import odds_of_he
from kinescribe.film.grounding.script.corpus import PERSON_TOKENS, person_token
from kinescribe.film.identity.footage import Figure
from kinescribe.film.media.boxes import centres
from kinescribe.scoring.film.grounding import Grounded

Given = Sequence[Sequence[Figure]] | None
"""Each clip's previous figures. With None, they are those that the system itself just mentioned."""
BASELINES = ("Center", "LxA", "LxA+Sim", "LxA+People")


class Said(NamedTuple):
    tokens: list[str]
    people: list[Grounded]
    """The people mentioned. Each track is given as the number of its person in the film."""


def linker_previous(film: LinkedFilm) -> Given:
    """As in the paper: the linker's likeliest figure for each role of the true sentence before."""
    given: list[list[Figure]] = [[]]
    for index, (sentence, clip) in enumerate(zip(film.script.sentences, film.clips, strict=True)):
        best = dict.fromkeys(film.linking.best_figure(index, role) for role in sentence.roles)
        given.append([clip.figures[figure] for figure in best if figure is not None])
    return given[:-1]


def true_previous(film: LinkedFilm) -> Given:
    return [film.grounded(film.truth or [], index - 1) for index in range(len(film.clips))]


def largest_previous(film: LinkedFilm) -> Given:
    return [[], *(clip.figures[:MOST_PREVIOUS] for clip in film.clips[:-1])]


def run_model(model: JointModel, film: LinkedFilm, given: Given) -> list[Said]:
    said: list[Said] = []
    mentioned: Sequence[Figure] = []
    for index, clip in enumerate(film.clips):
        previous = mentioned if given is None else given[index]
        inputs = shown(film.footage, clip, previous)
        choices = choose(model, inputs)
        tokens, _ = write(model, inputs, choices)
        mentioned = [clip.figures[choice.figure] for choice in choices]
        words = [token for token in tokens if token in PERSON_TOKENS]
        people = [
            Grounded(figure.person, None if choice.previous is None else previous[choice.previous].person, word)
            for figure, choice, word in zip(mentioned, choices, words, strict=True)
        ]
        said.append(Said(tokens, people))
    return said


def run_baseline(name: str, film: LinkedFilm, sentences: list[Said], given: Given) -> list[Said]:
    """Run a baseline. The paper's three ground the sentences that another model wrote.

    LxA+People is what `describe` does: it mentions whoever is large enough, and links only the tracks of one person.
    """
    said, footage = [], film.footage
    figures: Sequence[Figure] = []
    for index, (clip, sentence) in enumerate(zip(film.clips, sentences, strict=True)):
        previous = figures if given is None else given[index]
        figures = sorted(clip.figures, key=_off_centre) if name == "Center" else clip.figures
        people = []
        if name == "LxA+People":
            figures = clip.subjects()
            for figure in figures:
                again = any(other.person == figure.person for other in previous)
                pronoun = "he" if odds_of_he(footage.looks[figure.tracks]).mean() > 0 else "she"
                people.append(Grounded(figure.person, figure.person if again else None, person_token(pronoun, again)))
        else:
            figures = figures[: len(sentence.people)]
            for figure, own in zip(figures, sentence.people, strict=True):
                alike = [_cosine(*(footage.heads[one.tracks].mean(0) for one in (figure, other))) for other in previous]
                before = previous[int(np.argmax(alike))].person if alike and name == "LxA+Sim" else None
                people.append(Grounded(figure.person, before, own.word))
        said.append(Said(sentence.tokens, people))
    return said


def _off_centre(figure: Figure) -> float:
    return float(np.linalg.norm(centres(figure.seen.boxes).mean(0) - 0.5))


def _cosine(one: np.ndarray, other: np.ndarray) -> float:
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))
