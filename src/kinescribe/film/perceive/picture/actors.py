"""Choosing whom a claim is about: the person whose own picture or mouth bears it out."""

from collections.abc import Mapping

import numpy as np

from kinescribe.film.media.boxes import Floats, centres, iou, sizes
from kinescribe.film.networks.matcher import SCALE
from kinescribe.film.perceive.picture.claims import Claim
from kinescribe.film.perceive.picture.clauses import SOMEONE
from kinescribe.film.perceive.picture.phrases.ranking import ranking
from kinescribe.film.perceive.picture.sights import Sight

_ALIKE, _OVERLAPPING = 0.5, 0.3
"""Somebody whose share is this much of the best does it too, unless their two views overlap by this much."""
_CLEAR_MOUTH = 0.1
_WITHIN_REACH = 4.0  # heads
_UNTRACKED = {
    "a person's hands": "hands",
    "a group of people": "people",
    "a crowd": "people",
    "two people": "two people",
}


def cast(claim: Claim, sight: Sight, phrase: Floats, mouths: Mapping[int, float | None]) -> None:
    """Fill in who does it, and to whom. `phrase` is the claim's embedding."""
    doings = ranking("doings")
    if not sight.bodies:
        claim.subject, claim.idle = _untracked(sight), doings.share_unsaid(sight.whole)
        return
    shares = {track: doings.share_of_other(body, phrase) for track, body in sight.bodies.items()}
    claim.who = _speakers(claim, shares, mouths) if claim.sort == "speech" else _doers(claim, sight, shares)
    claim.idle = doings.share_unsaid(sight.of(claim.who[0]))
    if (claim.verb, claim.rest, len(shares)) == ("talk", "", 2) and (claim.is_shared or claim.mouth is None):
        claim.who, claim.is_shared = list(shares), False  # a conversation, whoever has the word
    if claim.rest.endswith(SOMEONE):
        claim.other = _partner(claim.who[0], sight, claim.sort == "speech")
        claim.who = claim.who[:1]
    elif len(claim.who) > 2:
        claim.subject, claim.who = "people", []


def _doers(claim: Claim, sight: Sight, shares: dict[int, float]) -> list[int]:
    best, *others = sorted(shares, key=lambda track: -shares[track])
    alike = [track for track in others if shares[track] > _ALIKE * shares[best]]
    apart = [one for one in alike if iou(np.array(sight.boxes[best]), np.array(sight.boxes[one])) < _OVERLAPPING]
    claim.is_shared = bool(alike)
    return [best, *apart]


def _speakers(claim: Claim, shares: dict[int, float], mouths: Mapping[int, float | None]) -> list[int]:
    moving = {track: moved for track in shares if (moved := mouths[track]) is not None}
    scores = moving or {track: float(np.log(share + 1e-9)) / SCALE for track, share in shares.items()}
    best, *others = sorted(scores, key=lambda track: -scores[track])
    claim.mouth, claim.is_shared = moving.get(best), any(scores[best] - scores[one] < _CLEAR_MOUTH for one in others)
    return [best]


def _partner(track: int, sight: Sight, is_speech: bool) -> int | None:
    """Whoever is near enough, about as far from us, and clearly nearer than anybody else."""
    heads = {index: np.median(part.boxes, 0) for index, part in sight.stretch.subjects.items()}
    own, near = heads.pop(track), []
    for index, head in heads.items():
        apart = np.hypot(*((centres(head) - centres(own)) / sizes(own)))
        if 0.55 < sizes(head)[1] / sizes(own)[1] < 1.8 and (is_speech or apart < _WITHIN_REACH):
            near.append((apart, index))
    near.sort()
    return near[0][1] if len(near) == 1 or (near and near[1][0] > 1.6 * near[0][0]) else None


def _untracked(sight: Sight) -> str:
    """Who does something where no head is followed: hands, a crowd, a cartoon, or just someone."""
    subjects = ranking("subjects")
    best = subjects.phrases[subjects.shares(sight.whole).argmax()].subject
    return _UNTRACKED.get(best, best if best.startswith("a cartoon") else SOMEONE)
