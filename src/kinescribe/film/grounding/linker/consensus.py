"""Choosing one name for each person over the whole film, with its probability.

GroundeR links each mention on its own. But people in one frame have different names, people who look alike have the
same one, and a person's name doesn't change. Namings are sampled under these rules, and a person's chance of a name is
its share of the samples: where a script fits two namings equally, neither gets enough.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.grounding.linker.evidence import Claim
from kinescribe.film.media.boxes import Floats

_CHAINS, _BURN_IN, _SWEEPS = 48, 16, 16
_NAMING_COST = 1.0
"""Log odds against giving any name, since most heads belong to nobody whom the script names."""
_CLASH = 10.0
"""The cost of one name for two people in a frame. It is finite, so that a wrongly named bystander can lose the name."""


@dataclass
class _Appearances:
    """The claims that one person could satisfy."""

    claims: NDArray[np.intp]
    roles: NDArray[np.intp]
    shares: Floats


def name_chances(claims: list[Claim], scores: Floats, alike: Floats, together: NDArray[np.bool_]) -> Floats:
    """Each person's chance of each role. `scores` are prior log odds, and `alike` those of two people being one."""
    chains = _Chains(claims, scores, alike, together)
    counts = np.zeros((len(scores), scores.shape[1] + 1))
    for sweep in range(_BURN_IN + _SWEEPS):
        annealing = min((sweep + 1) / _BURN_IN, 1)
        for person in chains.rng.permutation(len(scores)):
            chances = chains.rename(person, annealing)
            counts[person] += chances.mean(0) * (sweep >= _BURN_IN)
        chains.exchange_names(annealing)
    return counts[:, :-1] / _SWEEPS


class _Chains:
    """Gibbs sampling, with a row for each chain. The last column of roles is nobody."""

    def __init__(self, claims: list[Claim], scores: Floats, alike: Floats, together: NDArray[np.bool_]) -> None:
        people, self._nobody = scores.shape
        self.rng = np.random.default_rng(0)
        self._scores = np.column_stack([scores - _NAMING_COST, np.zeros(people)])
        self._alike, self._together = alike * (1 - np.eye(people)), together
        self._off_screen = np.array([claim.off_screen for claim in claims])
        self._claim_roles = np.array([claim.role for claim in claims], np.intp)
        self._entry_claims = np.concatenate([np.full(len(one.people), index) for index, one in enumerate(claims)])
        self._entry_people = np.concatenate([claim.people for claim in claims])
        self._entry_shares = np.concatenate([claim.shares for claim in claims])
        self._firsts = np.flatnonzero(np.diff(self._entry_claims, prepend=-1))
        self._seen = [
            _Appearances(self._entry_claims[own], self._claim_roles[self._entry_claims[own]], self._entry_shares[own])
            for own in (self._entry_people == person for person in range(people))
        ]
        self._rows = np.arange(_CHAINS)
        self._names = np.full((_CHAINS, people), self._nobody)
        self._met = np.zeros((_CHAINS, len(claims)))
        """For each claim, the shares of the people who have its role."""
        self._pairs = np.zeros((_CHAINS, self._nobody + 1))
        """For each role, the sum of `alike` over its pairs of people."""

    def rename(self, person: int, annealing: float) -> Floats:
        seen, old = self._seen[person], self._names[:, person].copy()
        self._names[:, person] = self._nobody
        likeness, members = self._by_role(self._alike[person]), self._by_role(np.ones(self._names.shape[1]))
        self._pairs[self._rows, old] -= likeness[self._rows, old]
        others = self._met[:, seen.claims] - seen.shares * (old[:, None] == seen.roles)
        gains = np.log1p(seen.shares / (others + self._off_screen[seen.claims]))
        # A role of n people counts n - 1 times their mean likeness, as a chain through them would.
        odds = 2 * (self._pairs + likeness) / (members + 1) - 2 * self._pairs / np.maximum(members, 1)
        odds += self._scores[person] + gains @ (seen.roles[:, None] == np.arange(self._nobody + 1))
        odds[self._rows[:, None], self._names[:, self._together[person]]] -= _CLASH
        odds[:, -1] = 0
        odds *= annealing
        new = (odds + self.rng.gumbel(size=odds.shape)).argmax(1)
        self._names[:, person] = new
        self._pairs[self._rows, new] += likeness[self._rows, new]
        self._met[:, seen.claims] = others + seen.shares * (new[:, None] == seen.roles)
        chances = np.exp(odds - odds.max(1, keepdims=True))
        return chances / chances.sum(1, keepdims=True)

    def exchange_names(self, annealing: float) -> None:
        """Two roles may swap all their people at once, which no change of one person's name could bring about."""
        score = self._score(self._names, self._met)
        for _ in range(2 * self._nobody if self._nobody > 1 else 0):
            first = self.rng.integers(self._nobody, size=(_CHAINS, 1))
            second = (first + self.rng.integers(1, self._nobody, size=(_CHAINS, 1))) % self._nobody
            names = np.where(self._names == first, second, np.where(self._names == second, first, self._names))
            right = names[:, self._entry_people] == self._claim_roles[self._entry_claims]
            met = np.add.reduceat(right * self._entry_shares, self._firsts, axis=1)
            proposed = self._score(names, met)
            kept = np.flatnonzero(annealing * (proposed - score) > self.rng.logistic(size=_CHAINS))
            self._names[kept], self._met[kept], score[kept] = names[kept], met[kept], proposed[kept]
            one, other = first[kept, 0], second[kept, 0]
            self._pairs[kept, one], self._pairs[kept, other] = self._pairs[kept, other], self._pairs[kept, one]

    def _score(self, names: NDArray[np.intp], met: Floats) -> Floats:
        return self._scores[np.arange(names.shape[1]), names].sum(1) + np.log(met + self._off_screen).sum(1)

    def _by_role(self, values: Floats) -> Floats:
        cells = self._names + self._rows[:, None] * (self._nobody + 1)
        sums = np.bincount(cells.ravel(), np.tile(values, _CHAINS), self._pairs.size)
        return np.asarray(sums, float).reshape(self._pairs.shape)
