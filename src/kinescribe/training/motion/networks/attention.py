"""Soft, local and local recurrent attention, as in Radouane et al. 2023. Equation numbers are theirs."""

import math
from typing import Literal

import torch
from msgspec import Struct
from torch import Tensor, nn

_NEVER = -1e9


class AttentionSettings(Struct, frozen=True, kw_only=True):
    kind: Literal["soft", "local", "local recurrent"] = "local recurrent"
    half_window: float = 5
    """The paper's D."""
    least_shift: float = 0
    """The paper's epsilon."""
    mask: bool = True
    causal: bool = False
    softmax: Literal["take", "window"] = "take"
    """As published, eq. 1 runs over the whole take, and the weight that falls outside the window is lost."""
    first_stride: float = 0.12


class Attention(nn.Module):
    def __init__(self, state_size: int, hidden_size: int, settings: AttentionSettings) -> None:
        super().__init__()
        self.settings = settings
        self.w_p, self.v_p = nn.Linear(hidden_size, hidden_size), nn.Linear(hidden_size, 1)
        self.w_a, self.u_a = nn.Linear(hidden_size, hidden_size), nn.Linear(state_size, hidden_size, bias=False)
        self.v_a = nn.Linear(hidden_size, 1, bias=False)
        if settings.kind == "local recurrent":
            nn.init.constant_(self.v_p.bias, math.log(settings.first_stride / (1 - settings.first_stride)))

    def forward(
        self, states: Tensor, hidden: Tensor, position: Tensor, last: Tensor | int, keys: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The context, p_t and the weights, from (batch, Tx, size) states, h_{t-1} and p_{t-1}.

        `last` is each take's Tx - 1. `keys` is `u_a(states)`, for callers that work it out once a sentence.
        """
        settings, steps = self.settings, torch.arange(states.shape[1], device=states.device)
        last = torch.zeros_like(position) + last
        present = steps <= last[:, None]
        keys = self.u_a(states) if keys is None else keys
        # Eq. 2, less a constant that eq. 1 cancels: tanh(x) = 2 sigmoid(2x) - 1, and PyTorch's sigmoid is far faster.
        energies = 2 * self.v_a(torch.add(2 * self.w_a(hidden)[:, None], keys, alpha=2).sigmoid_())[..., 0]
        if settings.kind == "soft":
            weights = energies.masked_fill(~present, _NEVER).softmax(dim=1)  # eq. 1
            position = position * 0 + weights.argmax(dim=1)
        else:
            position = self._moved(hidden, position, last)
            offsets, reach = steps - position[:, None], settings.half_window
            inside = present & (offsets >= -reach) & (offsets < (0 if settings.causal else reach))  # eq. 6
            weights = energies.masked_fill(~(inside if settings.softmax == "window" else present), _NEVER)
            weights = weights.softmax(dim=1) * torch.exp(-(offsets**2) / (2 * (reach / 2) ** 2))  # eq. 1 and 4
            if settings.mask:
                weights = weights * inside
        return (weights[:, None] @ states)[:, 0], position, weights  # eq. 8

    def _moved(self, hidden: Tensor, position: Tensor, last: Tensor) -> Tensor:
        if self.settings.kind == "local":
            moved = position * 0 + (last + 1) * torch.sigmoid(self.v_p(torch.tanh(self.w_p(hidden))))[:, 0]  # eq. 3
        else:
            share = torch.sigmoid(self.v_p(self.w_p(hidden)))[:, 0]
            moved = position + self.settings.least_shift + (last - position) * share  # eq. 5
        return torch.minimum(moved, last)
