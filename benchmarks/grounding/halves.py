"""Each half of the linker alone, to compare with the whole."""

import numpy as np

from kinescribe.film.grounding.linker.evidence import Evidence
from kinescribe.film.grounding.linker.grounder import learn_looks
from kinescribe.film.grounding.linker.link import consensus
from kinescribe.film.identity.footage import Footage
from kinescribe.film.media.boxes import Floats


def consensus_alone(footage: Footage, evidence: Evidence) -> Floats:
    return consensus(footage, evidence, np.zeros_like(evidence.priors))


def grounder_alone(_: Footage, evidence: Evidence) -> Floats:
    """The mean attention that each role's mentions give each person."""
    learned = learn_looks(evidence)
    sums, counts = np.zeros((2, *learned.shape))
    for claim in evidence.claims:
        weights = claim.shares * np.exp((learned + evidence.priors)[claim.people, claim.role])
        sums[claim.people, claim.role] += weights / (weights.sum() + claim.off_screen)
        counts[claim.people, claim.role] += 1
    return sums / np.maximum(counts, 1)


METHODS = {"both": None, "grounder": grounder_alone, "consensus": consensus_alone}
