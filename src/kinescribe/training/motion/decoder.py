"""The GRU decoder with local recurrent attention of Radouane et al. 2023. Equation numbers are theirs."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from kinescribe.motion.grammar import SLOTS
from kinescribe.motion.wording import POSITIONS
from kinescribe.training.motion.encoder import WIDTH

HIDDEN = 64
HALF_WINDOW = 5
"""The paper's D."""
START_TOKEN = 0


class LocalRecurrentAttention(nn.Module):
    def __init__(self, state_size: int, hidden_size: int, half_window: float, least_shift: float = 0) -> None:
        super().__init__()
        self.half_window, self.least_shift = half_window, least_shift
        self.w_p, self.v_p = nn.Linear(hidden_size, hidden_size), nn.Linear(hidden_size, 1)
        self.w_a, self.u_a = (
            nn.Linear(hidden_size, hidden_size),
            nn.Linear(state_size, hidden_size, bias=False),
        )
        self.v_a = nn.Linear(hidden_size, 1, bias=False)

    def forward(self, states: Tensor, hidden: Tensor, position: Tensor) -> tuple[Tensor, Tensor]:
        """The context and the new position, from (batch, Tx, size) states and the previous step's."""
        last = states.shape[1] - 1
        share = torch.sigmoid(self.v_p(self.w_p(hidden)))[:, 0]
        position = (position + self.least_shift + (last - position) * share).clamp(max=last)  # eq. 5
        offsets = torch.arange(last + 1) - position[:, None]
        inside = (offsets >= -self.half_window) & (offsets < self.half_window)  # eq. 6
        energies = self.v_a(torch.tanh(self.w_a(hidden)[:, None] + self.u_a(states)))[..., 0]  # eq. 2
        # Eq. 1, but over the window: across all frames, weight that falls outside it is simply lost.
        weights = energies.masked_fill(~inside, -1e9).softmax(dim=1)
        weights = weights * torch.exp(-(offsets**2) / (2 * (self.half_window / 2) ** 2))  # eq. 4
        return (weights[..., None] * states).sum(dim=1), position  # eq. 8, with the mask


class Decoder(nn.Module):
    """One step. It is told the action and what was measured, and chooses and places the words."""

    def __init__(self, actions: int, tokens: int) -> None:
        super().__init__()
        self.action, self.slots = nn.Embedding(actions, HIDDEN), nn.Linear(len(SLOTS), HIDDEN)
        self.summary, self.progress = nn.Linear(WIDTH, HIDDEN), nn.Linear(2 * POSITIONS, HIDDEN)
        self.word = nn.Embedding(tokens, HIDDEN)
        self.attention = LocalRecurrentAttention(WIDTH, HIDDEN, HALF_WINDOW)
        nn.init.constant_(self.attention.v_p.bias, -2.0)  # start with short strides, not half the segment a word
        self.gru = nn.GRUCell(2 * HIDDEN + WIDTH, HIDDEN)
        self.scores = nn.Linear(HIDDEN + WIDTH, tokens)

    def forward(
        self,
        states: Tensor,
        progress: Tensor,
        action: Tensor,
        slots: Tensor,
        token: Tensor,
        hidden: Tensor,
        position: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The next token's log-probabilities, the new hidden state and that token's position."""
        ahead_of_time = progress - torch.linspace(0, 1, POSITIONS)
        brief = self.action(action) + self.slots(slots) + self.progress(2 * ahead_of_time.flatten(1))
        opening = torch.tanh(brief + 0.3 * self.summary(states.mean(dim=1)))
        hidden = torch.where((token == START_TOKEN)[:, None], opening, hidden)
        context, position = self.attention(states, hidden, position)
        hidden = self.gru(torch.cat([self.word(token), brief, context], dim=1), hidden)
        return self.scores(torch.cat([hidden, context], dim=1)).log_softmax(dim=1), hidden, position

    def follow(self, conditions: Sequence[Tensor], tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities and positions along given sentences (teacher forcing), for `forward`'s first inputs."""
        hidden, position = torch.zeros(len(tokens), HIDDEN), torch.zeros(len(tokens))
        scores, positions = [], []
        for previous in functional.pad(tokens[:, :-1], (1, 0), value=START_TOKEN).T:
            step_scores, hidden, position = self(*conditions, previous, hidden, position)
            scores.append(step_scores)
            positions.append(position)
        return torch.stack(scores, dim=1), torch.stack(positions, dim=1)


def sentence_loss(log_probabilities: Tensor, tokens: Tensor, present: Tensor, beta: float = 1) -> Tensor:
    """Eq. 10. `present` is false on the padding after each sentence."""
    chosen = log_probabilities.gather(2, tokens[..., None])[..., 0] * present
    return -(chosen.sum(dim=1) / present.sum(dim=1) ** beta).mean()
