"""The GRU decoder with local recurrent attention of Radouane et al. 2023. Equation numbers are theirs."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from kinescribe.motion.model.grammar import SLOTS
from kinescribe.motion.text.decoding import DECODER_INPUTS, HALF_WINDOW, POSITIONS
from kinescribe.training.checked_export import export_checked
from kinescribe.training.motion.networks.attention import Attention, AttentionSettings
from kinescribe.training.motion.networks.encoder import WIDTH

HIDDEN = 64
START_TOKEN = 0


class Decoder(nn.Module):
    """One step of decoding. It is told the action and what was measured, and chooses and places the words."""

    def __init__(self, actions: int, tokens: int) -> None:
        super().__init__()
        self.action, self.slots = nn.Embedding(actions, HIDDEN), nn.Linear(len(SLOTS), HIDDEN)
        self.summary, self.progress = nn.Linear(WIDTH, HIDDEN), nn.Linear(2 * POSITIONS, HIDDEN)
        self.word = nn.Embedding(tokens, HIDDEN)
        self.attention = Attention(WIDTH, HIDDEN, AttentionSettings(half_window=HALF_WINDOW, softmax="window"))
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
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The next token's log-probabilities, the new hidden state, and that token's position and attention."""
        ahead_of_time = progress - torch.linspace(0, 1, POSITIONS, device=progress.device)
        brief = self.action(action) + self.slots(slots) + self.progress(2 * ahead_of_time.flatten(1))
        opening = torch.tanh(brief + 0.3 * self.summary(states.mean(dim=1)))
        hidden = torch.where((token == START_TOKEN)[:, None], opening, hidden)
        context, position, weights = self.attention(states, hidden, position, POSITIONS - 1)
        hidden = self.gru(torch.cat([self.word(token), brief, context], dim=1), hidden)
        return self.scores(torch.cat([hidden, context], dim=1)).log_softmax(dim=1), hidden, position, weights

    def follow(self, conditions: Sequence[Tensor], tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities and positions along given sentences (teacher forcing), for `forward`'s first inputs."""
        hidden, position = conditions[0].new_zeros(len(tokens), HIDDEN), conditions[0].new_zeros(len(tokens))
        scores, positions = [], []
        for previous in functional.pad(tokens[:, :-1], (1, 0), value=START_TOKEN).T:
            step_scores, hidden, position, _ = self(*conditions, previous, hidden, position)
            scores.append(step_scores)
            positions.append(position)
        return torch.stack(scores, dim=1), torch.stack(positions, dim=1)


def sentence_loss(log_probabilities: Tensor, tokens: Tensor, present: Tensor, beta: float = 1) -> Tensor:
    """Eq. 10. `present` is false on the padding after each sentence."""
    chosen = log_probabilities.gather(2, tokens[..., None])[..., 0] * present
    return -(chosen.sum(dim=1) / present.sum(dim=1) ** beta).mean()


def export_decoder(decoder: Decoder) -> bytes:
    samples = [
        (
            torch.randn(rows, POSITIONS, WIDTH),
            torch.rand(rows, 2, POSITIONS),
            torch.arange(rows),
            torch.rand(rows, len(SLOTS)).round(),
            torch.arange(rows),
            torch.rand(rows, HIDDEN),
            torch.rand(rows) * (POSITIONS - 1),
        )
        for rows in (3, 1, 7)
    ]
    return export_checked(decoder, samples, DECODER_INPUTS, ["scores", "next_hidden", "next_position", "attention"])
