"""What the joint model and the baselines of §6.4 say of each clip."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinescribe.film.boxes import centres
from kinescribe.film.grounding.footage import Figure
from kinescribe.film.grounding.portrayal import odds_of_he
from kinescribe.film.grounding.scripted import ScriptedFilm
from kinescribe.film.joint.decoding import choose, write
from kinescribe.film.joint.inputs import MOST_PREVIOUS, shown
from kinescribe.film.joint.model import JointModel
from kinescribe.film.script.corpus import PERSON_TOKENS, person_token
from kinescribe.scoring.grounding import Grounded

Given = Sequence[Sequence[Figure]] | None
"""Each clip's previous figures. With None, they are those that the system itself just mentioned."""
BASELINES = ("Center", "LxA", "LxA+Sim", "LxA+People")
_SHARES = (1.0, 0.2, 0.3)
"""Of the first's LxA, that the first, second and third need in LxA+People."""


class Said(NamedTuple):
    tokens: list[str]
    people: list[Grounded]
    """Tracks are told by their person in the film."""


def linker_previous(film: ScriptedFilm) -> Given:
    """As in the paper: the linker's likeliest figure for each role of the true sentence before."""
    given: list[list[Figure]] = [[]]
    for index, (sentence, clip) in enumerate(zip(film.script.sentences, film.clips, strict=True)):
        best = dict.fromkeys(film.linking.best_figure(index, role) for role in sentence.roles)
        given.append([clip.figures[figure] for figure in best if figure is not None])
    return given[:-1]


def true_previous(film: ScriptedFilm) -> Given:
    return [film.grounded(film.truth or [], index - 1) for index in range(len(film.clips))]


def largest_previous(film: ScriptedFilm) -> Given:
    return [[], *(clip.figures[:MOST_PREVIOUS] for clip in film.clips[:-1])]


def run_model(model: JointModel, film: ScriptedFilm, given: Given) -> list[Said]:
    said: list[Said] = []
    mentioned: Sequence[Figure] = []
    for index, clip in enumerate(film.clips):
        previous = mentioned if given is None else given[index]
        inputs = shown(film.footage, clip, previous)
        written = write(model, inputs, choose(model, inputs))
        mentioned = [clip.figures[choice.figure] for choice in written.choices]
        words = [token for token in written.tokens if token in PERSON_TOKENS]
        people = [
            Grounded(figure.person, None if choice.previous is None else previous[choice.previous].person, word)
            for figure, choice, word in zip(mentioned, written.choices, words, strict=True)
        ]
        said.append(Said(written.tokens, people))
    return said


def run_baseline(name: str, film: ScriptedFilm, sentences: list[Said], given: Given) -> list[Said]:
    """The paper's three ground another model's sentences afterwards.

    LxA+People is a harder one. It mentions whoever is large enough, and links only tracks of one film-wide person.
    """
    said, footage = [], film.footage
    figures: Sequence[Figure] = []
    for index, (clip, sentence) in enumerate(zip(film.clips, sentences, strict=True)):
        previous = figures if given is None else given[index]
        figures = sorted(clip.figures, key=_off_centre) if name == "Center" else clip.figures
        people = []
        if name == "LxA+People":
            least = [share * figures[0].seen.length_by_area() for share in _SHARES] if figures else []
            figures = [one for one, enough in zip(figures, least, strict=False) if one.seen.length_by_area() >= enough]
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
