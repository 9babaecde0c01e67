import numpy as np
import pytest
import torch

from kinescribe.motion.kinematics.features import STRIDE, features_with_head
from kinescribe.training.motion.networks.encoder import Encoder, frame_loss


def test_an_uncertain_frame_accepts_any_of_its_classes():
    def loss(*probabilities):
        return frame_loss(torch.tensor([probabilities]).log(), torch.tensor([[True, True, False]])).item()

    assert loss(0.8, 0.1, 0.1) == pytest.approx(loss(0.1, 0.8, 0.1))
    assert loss(0.1, 0.1, 0.8) > loss(0.8, 0.1, 0.1) + 1


def test_the_encoder_looks_at_most_half_a_second_ahead(routine):
    encoder = Encoder().eval()
    changed = routine.positions.copy()
    changed[75:] = changed[75:][::-1]
    first, second = (
        encoder(torch.from_numpy(features_with_head(take)))[0].detach() for take in (routine.positions, changed)
    )
    earliest = np.flatnonzero((first - second).abs().amax(dim=1) > 1e-5)[0]
    assert 75 - 15 <= earliest * STRIDE < 75


def test_takes_packed_in_a_batch_do_not_see_each_other():
    encoder = Encoder().eval()
    first, second = torch.randn(20, len(encoder.mean)), torch.randn(9, len(encoder.mean))
    packed = encoder(torch.cat([first, second]), torch.tensor([1] * 20 + [2] * 9))
    for together, one, other in zip(packed, encoder(first), encoder(second), strict=True):
        torch.testing.assert_close(together, torch.cat([one, other]), atol=1e-4, rtol=0)
