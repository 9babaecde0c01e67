"""Tables 3 and 4 of the paper: a row for each model or baseline, and each source of the previous grounding."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct

from kinescribe.film.grounding.joint.model import JointModel
from kinescribe.film.grounding.linker.link import LinkedFilm, Links
from kinescribe.film.grounding.script.corpus import person_token, tokens_of
from kinescribe.scoring.film import systems
from kinescribe.scoring.film.grounding import Wanted, grounding_scores
from kinescribe.scoring.film.meteor import meteor
from kinescribe.scoring.film.systems import BASELINES, Given, Said
from kinescribe.scoring.text import text_scores

PREVIOUS: dict[str, Callable[[LinkedFilm], Given]] = {
    "linker": systems.linker_previous,
    "labels": systems.true_previous,
    "predicted": lambda _: None,
    "largest": systems.largest_previous,
}


class Row(Struct):
    system: str
    previous: str
    scores: dict[str, float]


def score_systems(
    films: Sequence[LinkedFilm], models: Mapping[str, JointModel], sources: Sequence[str]
) -> Iterator[Row]:
    """The baselines ground the sentences of a model with no attention, if there is one, and else the first model's."""
    writer = next((name for name, model in models.items() if not model.network.attends), next(iter(models)))
    runs: dict[tuple[str, str], list[list[Said]]] = {}
    for source in sources:
        given = [PREVIOUS[source](film) for film in films]
        for name, model in models.items():
            own_source = "largest" if "previous-grounding" in model.settings.without else source
            if (name, own_source) not in runs:
                runs[name, own_source] = [systems.run_model(model, one, PREVIOUS[own_source](one)) for one in films]
                yield Row(name, own_source, _scores(films, runs[name, own_source]))
            said = runs[name, own_source]
            for baseline in BASELINES if name == writer else ():
                grounded = [systems.run_baseline(baseline, *own) for own in zip(films, said, given, strict=True)]
                yield Row(baseline, source, _grounding(films, grounded))


def sentence_scores(predictions: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, float]:
    scores = text_scores(predictions, references) | {"meteor": meteor(predictions, references)}
    return {name: scores[name] for name in ("bleu_4", "meteor", "rouge_l", "cider")}


def _scores(films: Sequence[LinkedFilm], said: list[list[Said]]) -> dict[str, float]:
    references = [
        [" ".join(token.text for token in tokens_of(film.script, index))]
        for film in films
        for index in range(len(film.clips))
    ]
    return _grounding(films, said) | sentence_scores([" ".join(one.tokens) for own in said for one in own], references)


def _grounding(films: Sequence[LinkedFilm], said: list[list[Said]]) -> dict[str, float]:
    """The grounding scores. With no labels, the linker's output is the truth, as in the paper's full test set."""
    return grounding_scores(
        (one.people, _wanted(film, film.truth or film.linking.links, index))
        for film, own in zip(films, said, strict=True)
        for index, one in enumerate(own)
    )


def _wanted(film: LinkedFilm, truth: Links, index: int) -> list[Wanted]:
    def people(sentence: int, role: int) -> frozenset[int]:
        figures = truth[sentence].get(role, []) if sentence >= 0 else []
        return frozenset(film.clips[sentence].figures[figure].person for figure in figures)

    before = film.script.sentences[index - 1].roles if index else []
    return [
        Wanted(
            people(index, role), people(index - 1, role), person_token(film.script.roles[role].pronoun, role in before)
        )
        for role in truth[index]
    ]
