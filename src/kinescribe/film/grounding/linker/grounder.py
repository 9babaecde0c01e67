"""Semi-supervised GroundeR (§5.2), which learns each role's looks by attending to the head that predicts its name."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from kinescribe.film.grounding.linker.evidence import Evidence
from kinescribe.film.media.boxes import Floats

_WIDTH, _STEPS, _LEARNING_RATE = 48, 80, 0.03
_DECAY = 0.03
"""Weight decay on each role's vector. It is not scaled by the script's length, so a short script learns little."""
_GENDERS = {"he": 1, "she": 2}


class GroundeR(nn.Module):
    """Each role has one vector, for attending and for reconstructing, so a role can't be predicted from a companion."""

    def __init__(self, roles: int, features: int) -> None:
        super().__init__()
        self.words = nn.Embedding(len(_GENDERS) + 1 + roles, _WIDTH)
        self.reader = nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
        self.query = nn.Linear(_WIDTH, features, bias=False)
        self.frequency = nn.Parameter(torch.zeros(roles))
        nn.init.zeros_(self.query.weight)

    def forward(self, phrases: Tensor) -> Tensor:
        """Each role's vector, from its two words: its gender and its name."""
        return self.query(self.reader(self.words(phrases))[0][:, -1])


def learn_looks(evidence: Evidence) -> Floats:
    """For each person and role, the attention's score apart from prominence and the priors."""
    claims, count = evidence.claims, len(evidence.pronouns)
    heads = torch.tensor(evidence.heads - evidence.heads.mean(0)).float()
    phrases = torch.tensor(
        [(_GENDERS.get(pronoun or "", 0), len(_GENDERS) + 1 + role) for role, pronoun in enumerate(evidence.pronouns)]
    )
    roles, alone = torch.tensor([claim.role for claim in claims]), torch.tensor([claim.alone for claim in claims])
    people = pad_sequence([torch.tensor(claim.people) for claim in claims], batch_first=True)
    shares = pad_sequence([torch.tensor(claim.shares).float() for claim in claims], batch_first=True)
    prior = shares.log() + torch.tensor(evidence.priors).float()[people, roles[:, None]]
    nobody = torch.tensor([[np.log(claim.off_screen)] for claim in claims]).float()
    with torch.random.fork_rng(), torch.enable_grad():
        torch.manual_seed(0)
        network = GroundeR(count, heads.shape[1])
        optimiser = torch.optim.Adam(network.parameters(), _LEARNING_RATE)
        for _ in range(_STEPS):
            queries = network(phrases)
            scores = (heads @ queries.T)[people]
            own = scores[torch.arange(len(roles)), :, roles]
            attention = torch.cat([own + prior, nobody], 1).softmax(1)[:, :-1]
            reconstructed = (attention[..., None] * scores).sum(1) + network.frequency
            loss = cross_entropy(reconstructed, roles, reduction="sum")
            loss = loss + cross_entropy(scores[alone, 0] + network.frequency, roles[alone], reduction="sum")
            optimiser.zero_grad()
            (loss + _DECAY * queries.square().sum()).backward()
            optimiser.step()
    return (heads @ network(phrases).T).detach().numpy()
