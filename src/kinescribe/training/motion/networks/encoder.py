"""The encoder and its frame head."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.poses import INPUTS, NEWEST_INPUTS, TRIAL_TAKE, Inputs
from kinescribe.training.checked_export import export_checked
from kinescribe.training.motion.labels.label_sets import BODY, TRACKS

WIDTH = 192
# Steps that each convolution reads. They look 4 steps (0.4 s) ahead in all, so the encoder can run on a stream.
ENCODER_TAPS = ((-1, 0, 1), (-1, 0, 1), (-2, 0, 2), (-8, -4, 0), (-14, -7, 0))
# An arm going up may yet wave, throw or stay. With a file in hand the frame head can wait and see.
HEAD_TAPS = (0, 4, 9, 15)


def _gathered(states: Tensor, taps: Sequence[int], takes: Tensor | None) -> Tensor:
    """Each step beside its neighbours, with zeros past the ends of its own take."""
    reach = max(map(abs, taps))
    padded = functional.pad(states, (0, 0, reach, reach + 1))
    windows = [slice(reach + tap, tap - reach - 1) for tap in taps]
    if takes is None:
        return torch.cat([padded[window] for window in windows], dim=1)
    padded_takes = functional.pad(takes, (reach, reach + 1))
    return torch.cat([padded[window] * (padded_takes[window] == takes)[:, None] for window in windows], dim=1)


class Encoder(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(
        self, classes: Sequence[int] = tuple(map(len, TRACKS)), head_width: int = WIDTH, inputs: Inputs = NEWEST_INPUTS
    ) -> None:
        """`classes` counts those on each track. Teaching adds to them, and widens the frame head."""
        super().__init__()
        self.body_classes, self.inputs = classes[BODY], inputs
        columns = INPUTS[inputs](TRIAL_TAKE).shape[1]
        self.register_buffer("mean", torch.zeros(columns))
        self.register_buffer("spread", torch.ones(columns))
        # Radouane et al., eq. 9: a per-frame MLP with tanh.
        self.per_frame = nn.Sequential(nn.Linear(columns, 256), nn.Tanh(), nn.Linear(256, WIDTH), nn.Tanh())
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(len(ENCODER_TAPS) + 1))
        self.convolutions = nn.ModuleList(nn.Linear(len(taps) * WIDTH, WIDTH) for taps in ENCODER_TAPS)
        self.frame_head = nn.Sequential(
            nn.Linear(len(HEAD_TAPS) * WIDTH, head_width), nn.GELU(), nn.Linear(head_width, sum(classes))
        )

    def forward(self, features: Tensor, takes: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """States, and log-probabilities on the body's track and the arms', for (steps, features).

        A training batch is many takes end to end, with no padding; `takes` numbers them from 1.
        """
        states = self.states(features, takes)
        scores = self.frame_head(_gathered(self._dropped(states, takes), HEAD_TAPS, takes)).float()
        body, arms = scores[:, : self.body_classes], scores[:, self.body_classes :]
        return states, body.log_softmax(dim=1), arms.log_softmax(dim=1)

    def states(self, features: Tensor, takes: Tensor | None) -> Tensor:
        states = self.per_frame((features - self.mean) / self.spread)
        for taps, norm, convolution in zip(ENCODER_TAPS, self.norms, self.convolutions, strict=False):
            states = states + self._dropped(functional.gelu(convolution(_gathered(norm(states), taps, takes))), takes)
        return self.norms[-1](states)

    @torch.no_grad()
    def states_of(self, positions: Array) -> Array:
        return self.states(torch.from_numpy(INPUTS[self.inputs](positions)), None).numpy()

    @torch.no_grad()
    def head_inputs(self, features: Tensor, takes: Tensor) -> Tensor:
        """What the frame head reads at each step."""
        return _gathered(self.states(features, takes), HEAD_TAPS, takes)

    def _dropped(self, states: Tensor, takes: Tensor | None) -> Tensor:
        """Dropout of whole channels for each take, since neighbouring steps would make up for single values."""
        if takes is None or not self.training:
            return states
        return states * functional.dropout(states.new_ones(int(takes[-1]) + 1, WIDTH), 0.1)[takes]


def export_encoder(encoder: Encoder) -> bytes:
    samples = [(encoder.mean + encoder.spread * torch.randn(steps, len(encoder.mean)),) for steps in (40, 1, 97)]
    return export_checked(encoder, samples, ["features"], ["states", "body", "arms"])


def frame_loss(log_probabilities: Tensor, permitted: Tensor) -> Tensor:
    """Cross-entropy against a set of allowed classes, with a little label smoothing."""
    likelihood = log_probabilities.masked_fill(~permitted, -1e4).logsumexp(dim=1)
    return -(0.98 * likelihood + 0.02 * log_probabilities.mean(dim=1)).mean()
