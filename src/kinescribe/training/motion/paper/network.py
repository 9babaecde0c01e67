"""The encoders and the decoder of Radouane et al. 2023, Fig. 1."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from kinescribe.motion.text.captioning.tokens import START, UNKNOWN
from kinescribe.training.motion.networks.attention import Attention, AttentionSettings
from kinescribe.training.motion.paper.config import Config


class FrameEncoder(nn.Module):
    """Eq. 9. With no summary of the take to start from, the decoder's first hidden state is zero."""

    def __init__(self, sizes: Sequence[int], dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.Tanh(), nn.Dropout(dropout)))
        )

    def forward(self, poses: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        states = self.layers(poses)
        return states, torch.zeros_like(states[:, 0])


class RecurrentEncoder(nn.Module):
    """The decoder starts from each direction's final state. Padding comes last in both, so it changes nothing."""

    def __init__(self, input_size: int, hidden_size: int, directions: int) -> None:
        super().__init__()
        self.grus = nn.ModuleList(nn.GRU(input_size, hidden_size, batch_first=True) for _ in range(directions))

    def forward(self, poses: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        steps = torch.arange(poses.shape[1], device=poses.device)
        backwards = torch.where(steps <= last[:, None], last[:, None] - steps, steps)
        states, finals = [], []
        for reverse, gru in enumerate(self.grus):
            own = gru(_reordered(poses, backwards) if reverse else poses)[0]
            finals.append(_reordered(own, last[:, None])[:, 0])
            states.append(_reordered(own, backwards) if reverse else own)
        return torch.cat(states, dim=2), torch.cat(finals, dim=1)


def _reordered(rows: Tensor, order: Tensor) -> Tensor:
    return rows.gather(1, order[..., None].expand(-1, -1, rows.shape[2]))


class Captioner(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, config: Config, input_size: int, tokens: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(input_size))
        self.register_buffer("spread", torch.ones(input_size))
        directions = 2 if config.encoder == "bigru" else 1
        size = directions * config.hidden_size
        layers = [config.layer_size] * (3 if config.encoder == "deep mlp" else 1)
        self.encoder = (
            RecurrentEncoder(input_size, config.hidden_size, directions)
            if config.encoder.endswith("gru")
            else FrameEncoder([input_size, *layers, size], config.dropout)
        )
        settings = AttentionSettings(
            kind=config.attention,
            half_window=config.half_window,
            least_shift=config.least_shift,
            mask=config.mask,
            causal=config.causal,
            softmax=config.softmax,
            first_stride=config.first_stride,
        )
        self.attention = Attention(size, size, settings)
        self.word = nn.Sequential(nn.Embedding(tokens, config.embedding_size), nn.Dropout(config.dropout))
        self.gru = nn.GRUCell(config.embedding_size + size, size)
        self.scores = nn.Linear(config.embedding_size + 2 * size, tokens)

    def encode(self, poses: Tensor, last: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """States, their attention keys and the decoder's first hidden state, for (takes, steps, inputs)."""
        states, hidden = self.encoder((poses - self.mean) / self.spread, last)
        return states, self.attention.u_a(states), hidden

    def step(
        self, states: Tensor, keys: Tensor, last: Tensor | int, token: Tensor, hidden: Tensor, position: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The next token's log-probabilities, the new hidden state, and that token's position and attention."""
        context, position, weights = self.attention(states, hidden, position, last, keys)
        word = self.word(token)
        hidden = self.gru(torch.cat([word, context], dim=1), hidden)
        return self.scores(torch.cat([word, hidden, context], dim=1)).log_softmax(dim=1), hidden, position, weights

    def forward(self, poses: Tensor, last: Tensor, tokens: Tensor, teacher_forcing: float) -> Tensor:
        """Log-probabilities along `tokens`. Each step is fed the true token with that chance, or else its own best."""
        return torch.stack(list(self._steps(poses, last, tokens, teacher_forcing)), dim=1)

    def _steps(self, poses: Tensor, last: Tensor, tokens: Tensor, teacher_forcing: float) -> Iterator[Tensor]:
        states, keys, hidden = self.encode(poses, last)
        token, position = torch.full_like(last, START), torch.zeros_like(hidden[:, 0])
        for truth in tokens.T:
            scores, hidden, position, _ = self.step(states, keys, last, token, hidden, position)
            yield scores
            forced = torch.rand_like(position) < teacher_forcing
            token = torch.where(forced, truth, best_tokens(scores))


def best_tokens(scores: Tensor) -> Tensor:
    """The likeliest tokens, never the start token or the unknown one, as in decoding."""
    numbers = torch.arange(scores.shape[-1], device=scores.device)
    return scores.detach().masked_fill((numbers == START) | (numbers == UNKNOWN), -torch.inf).argmax(dim=-1)
