"""The perceiver of the picture. SigLIP 2 and a small vision-language model each propose, and check the other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from pathlib import Path

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.footage import Footage
from kinescribe.film.media.cache import source_digest
from kinescribe.film.networks.matcher import Matcher
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.picture import vlm
from kinescribe.film.perceive.picture.actors import cast
from kinescribe.film.perceive.picture.claims import LEAST_CONFIDENCE, Claim
from kinescribe.film.perceive.picture.clauses import clauses_of
from kinescribe.film.perceive.picture.mouths import Mouths
from kinescribe.film.perceive.picture.proposals import Checker, proposed
from kinescribe.film.perceive.picture.scenes import place_of, scenes_among
from kinescribe.film.perceive.picture.sights import Sight, sights_of
from kinescribe.film.perceive.picture.telling import Found, events_of, is_seen_from_outside, most_telling
from kinescribe.film.perceive.picture.views import View, picture_of
from kinescribe.film.perceive.picture.witnesses import is_belied, is_posed, is_told_by_pose
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import MATCHING, WORDING
from kinescribe.models.runtime import has_gpu
from kinescribe.models.threads import in_threads
from kinescribe.progress import Progress

_QUESTION, _MOST_TOKENS = "Describe what happens in this video in one short sentence.", 14
"""The question is neutral, because a leading one makes the model invent."""
_SURE = 0.88
"""With a share like this, SigLIP 2 needs no second opinion."""
_SHORTEST_WATCHED = 1.0  # seconds


class PicturePerceiver:
    def __init__(self, matcher: Matcher, models: Path | None) -> None:
        self._matcher, self._checker, self._model = matcher, Checker(matcher), vlm.VisionLanguageModel(models)
        self._models = models

    def prepare(self) -> None:
        for pin in (MATCHING, WORDING):
            model_folder(pin, self._models)

    def perceive(self, excerpt: Excerpt, progress: Progress) -> Iterator[Event]:
        sure = [found for found in self.claims(excerpt, progress) if found.claim.confidence >= LEAST_CONFIDENCE]
        sure = [found for found in sure if not is_seen_from_outside(found, sure)]
        for _, own in groupby(sure, lambda found: (found.claim.sort == "place", found.stretch.start)):
            for claim, stretch in most_telling(list(own)):
                yield from events_of(claim, *stretch.span_of(claim.who))

    def claims(self, excerpt: Excerpt, progress: Progress) -> Iterator[Found]:
        """Every claim that was weighed, however unlikely."""
        analysis, mouths = excerpt.analysis, Mouths(excerpt.analysis)
        sights = list(sights_of(analysis, excerpt.stretches, self._matcher, progress))
        claims, places = {id(sight): proposed(sight) for sight in sights}, []
        for scene in scenes_among(sights, Footage.of(analysis).person_of):
            _compare(claims[id(sight)] for sight in scene)
            for claim, clearest in place_of(scene):
                claims[id(clearest)].append(claim)
                places.append(Found(claim, scene[0].stretch))
        unsure = [(sight, claims[id(sight)]) for sight in sights if _is_unsure(excerpt, sight, claims[id(sight)])]
        for done, _ in enumerate(in_threads(partial(self._watch, analysis), unsure), 1):
            progress("Looking closer", done, len(unsure))
        yield from places
        for sight in sights:
            own = [claim for claim in claims[id(sight)] if claim.sort != "place"]
            speaking = sight.bodies if any(claim.sort == "speech" for claim in own) else ()
            moved = {track: mouths.movement(sight.stretch.subjects[track]) for track in speaking}
            for claim in own:
                if claim.sort in ("doing", "speech"):
                    cast(claim, sight, self._checker.embedded("", claim.verb, claim.rest), moved)
                claim.is_posed, claim.seconds = (
                    is_posed(claim, excerpt, sight.stretch),
                    sight.stretch.end - sight.stretch.start,
                )
                if not is_belied(claim, excerpt, sight.stretch):
                    yield Found(claim, sight.stretch)

    def _watch(self, analysis: Analysis, unsure: tuple[Sight, list[Claim]]) -> None:
        """Add the small model's own claims, and its odds for all."""
        sight, claims = unsure
        times, watched = list(dict.fromkeys([sight.times[0], sight.times[-1]])), list[vlm.Watched]()
        key = ("watched", WORDING, has_gpu(), source_digest(vlm.__name__), times)

        def model() -> vlm.Watched:
            watched[:] = watched or [self._model.watch([picture_of(analysis, View(time)) for time in times])]
            return watched[0]

        # Begun for it, the sentence comes to its verb without dwelling on clothes.
        asked = (_QUESTION, " A person is" if sight.bodies else " A", _MOST_TOKENS)
        for clause in clauses_of(analysis.cache.computed((*key, asked), str, lambda: model().answer(*asked))):
            self._checker.merged(clause, claims, sight).is_volunteered = True
        questions = [claim.question for claim in claims]
        found = analysis.cache.computed((*key, questions), list[float], lambda: model().odds(questions).tolist())
        for claim, odds in zip(claims, found, strict=True):
            claim.odds = odds


def _compare(scene: Iterable[list[Claim]]) -> None:
    alike = defaultdict(list)
    for claim in chain(*scene):
        alike[claim.subject, claim.verb].append(claim)
    for own in alike.values():
        best, second, *_ = sorted([claim.share for claim in own] + [0], reverse=True)
        for claim in own:
            claim.elsewhere = second if claim.share == best else best


def _is_unsure(excerpt: Excerpt, sight: Sight, claims: list[Claim]) -> bool:
    """Whether to spend the small model's time, which is several times that of SigLIP 2, on a stretch."""
    stretch = sight.stretch
    if stretch.end - stretch.start < _SHORTEST_WATCHED or is_told_by_pose(excerpt, stretch):
        return False
    return not any(claim.share >= _SURE for claim in claims if claim.sort in ("doing", "speech", "subject"))
