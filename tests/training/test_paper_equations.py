"""Each equation of Radouane et al. 2023 against a case worked out with plain arithmetic."""

import math
from itertools import product

import numpy as np
import pytest
import torch

from kinescribe.motion.kinematics.geometry import turned
from kinescribe.motion.kinematics.joints import ANKLES, ELBOWS, KNEES, WRISTS
from kinescribe.motion.model.poses import cartesian, joint_angles
from kinescribe.motion.text.captioning.search import beam_search
from kinescribe.motion.text.captioning.tokens import END, START, UNKNOWN
from kinescribe.training.motion.networks.attention import Attention, AttentionSettings
from kinescribe.training.motion.networks.decoder import sentence_loss
from kinescribe.training.motion.paper.config import Config
from kinescribe.training.motion.paper.network import Captioner, FrameEncoder

STATES = [0.3, -1.0, 0.8, 2.0, -0.4, 0.1, 1.5, -2.0, 0.6, 0.9, -0.7]
W_A, U_A, V_A, W_P, V_P, HIDDEN = 0.5, -1.2, 0.7, 0.9, 1.4, 0.6


def sigmoid(value):
    return 1 / (1 + math.exp(-value))


def alphas(frames=range(11)):
    """Eq. 1 and 2."""
    powers = {j: math.exp(V_A * math.tanh(W_A * HIDDEN + U_A * STATES[j])) for j in frames}
    return [powers.get(j, 0) / sum(powers.values()) for j in range(11)]


def windowed(weights, position, frames=range(11)):
    """Eq. 4 for D = 2, so a deviation of 1."""
    return [weight * math.exp(-((j - position) ** 2) / 2) * (j in frames) for j, weight in enumerate(weights)]


def attend(previous=2.0, padding=0, hidden=HIDDEN, **settings):
    attention = Attention(1, 1, AttentionSettings(half_window=2, **settings))
    for name, value in {"w_a": W_A, "u_a": U_A, "v_a": V_A, "w_p": W_P, "v_p": V_P}.items():
        for kind, parameter in getattr(attention, name).named_parameters():
            torch.nn.init.constant_(parameter, value * (kind == "weight"))
    states = torch.tensor([STATES + [9.0] * padding])[..., None]
    context, position, weights = attention(states, torch.tensor([[hidden]]), torch.tensor([previous]), 10)
    assert context.item() == pytest.approx(np.dot(weights[0].tolist()[:11], STATES), abs=1e-6)  # eq. 8
    assert not weights[0, 11:].any()
    return position.item(), pytest.approx(weights[0, :11].tolist(), abs=1e-6)


@pytest.mark.parametrize("padding", [0, 4])
def test_soft_attention_is_equations_1_and_2(padding):
    assert attend(kind="soft", padding=padding) == (7, alphas())


@pytest.mark.parametrize("padding", [0, 4])
def test_local_attention_is_equations_3_and_4(padding):
    expected = 11 * sigmoid(V_P * math.tanh(W_P * HIDDEN))
    for previous in (0.0, 9.0):
        position, weights = attend(previous, padding, kind="local", mask=False)
        assert (position, weights) == (pytest.approx(expected), windowed(alphas(), expected))


@pytest.mark.parametrize(
    ("settings", "frames", "normalised_over"),
    [
        ({}, range(6, 10), range(11)),
        ({"mask": False}, range(11), range(11)),
        ({"causal": True}, range(6, 8), range(11)),
        ({"softmax": "window"}, range(6, 10), range(6, 10)),
    ],
)
def test_recurrent_attention_is_equations_5_6_and_8(settings, frames, normalised_over):
    expected = 2 + (10 - 2) * sigmoid(V_P * W_P * HIDDEN)  # 7.44
    position, weights = attend(padding=3, **settings)
    assert (position, weights) == (pytest.approx(expected), windowed(alphas(normalised_over), expected, frames))


@pytest.mark.parametrize(("overlap", "shared"), [(0, 0), (0.5, 2), (1, 4)])
def test_overlap_bounds_what_two_windows_share_as_in_equation_7(overlap, shared):
    shift = Config(half_window=2, overlap=overlap).least_shift
    position, weights = attend(3.0, hidden=-100.0, least_shift=shift)  # the sigmoid is 0
    assert position == 3 + (1 - overlap) * 4
    assert len(set(np.flatnonzero(weights.expected)) & {1, 2, 3, 4}) == shared


def test_the_position_never_goes_back_or_leaves_the_take():
    for previous, hidden, shift in product([0.0, 4.5, 10.0], [-50.0, 0.0, 50.0], [0, 3]):
        assert previous <= attend(previous, hidden=hidden, least_shift=shift)[0] <= 10


def test_the_frame_encoder_is_equation_9():
    encoder = FrameEncoder([1, 1, 1], dropout=0.5).eval()
    for parameter, value in zip(encoder.parameters(), [2, 0.1, -3, 0.2], strict=True):
        torch.nn.init.constant_(parameter, value)
    states, hidden = encoder(torch.tensor([[[0.5], [-1.0]]]), torch.tensor([1]))
    assert states.flatten().tolist() == pytest.approx([math.tanh(-3 * math.tanh(2 * x + 0.1) + 0.2) for x in (0.5, -1)])
    assert hidden.item() == 0


@pytest.mark.parametrize(("beta", "expected"), [(0, 2.5), (1, 1.75), (0.5, (3 / 2**0.5 + 2) / 2)])
def test_sentence_loss_is_equation_10(beta, expected):
    scores = -torch.tensor([[[1.0, 9], [9, 2]], [[2, 9], [9, 9]]])
    present = torch.tensor([[True, True], [True, False]])
    assert sentence_loss(scores, torch.tensor([[0, 1], [0, 0]]), present, beta).item() == pytest.approx(expected)


def captioner(**settings):
    torch.manual_seed(0)
    return Captioner(Config(hidden_size=8, embedding_size=4, layer_size=6, **settings), 3, 9).eval()


@pytest.mark.parametrize(
    ("encoder", "affected"), [("mlp", [3]), ("deep mlp", [3]), ("gru", [3, 4, 5]), ("bigru", range(6))]
)
def test_which_states_a_frame_reaches(encoder, affected):
    network, poses, last = captioner(encoder=encoder), torch.randn(1, 6, 3), torch.tensor([5])
    changed = poses + 3 * (torch.arange(6) == 3)[:, None]
    difference = (network.encode(poses, last)[0] - network.encode(changed, last)[0]).abs().sum(dim=2)[0]
    assert difference.nonzero().flatten().tolist() == list(affected)


def test_the_two_way_encoder_agrees_with_pytorchs_packed_one():
    network, reference = captioner(encoder="bigru"), torch.nn.GRU(3, 8, batch_first=True, bidirectional=True)
    forward, backward = (gru.state_dict() for gru in network.encoder.grus)
    reference.load_state_dict(forward | {f"{name}_reverse": value for name, value in backward.items()})
    poses = torch.randn(2, 7, 3)
    packed, finals = reference(torch.nn.utils.rnn.pack_padded_sequence(poses, [7, 4], batch_first=True))
    states, _, hidden = network.encode(poses, torch.tensor([6, 3]))
    torch.testing.assert_close(states[1, :4], torch.nn.utils.rnn.pad_packed_sequence(packed, True)[0][1, :4])
    torch.testing.assert_close(hidden, torch.cat(list(finals), dim=1))


@pytest.mark.parametrize(("ratio", "share"), [(0, 0), (0.5, 0.5), (1, 1)])
def test_teacher_forcing_feeds_the_true_word_that_often(ratio, share):
    network, poses, last = captioner(), torch.randn(1, 5, 3).expand(400, 5, 3), torch.full([400], 4)
    # The unknown token is never the network's own choice.
    tokens = torch.full([400, 2], UNKNOWN)
    forced, free, mixed = (network(poses, last, tokens, chance)[:, 1] for chance in (1, 0, ratio))
    like_forced, like_free = (torch.isclose(mixed, other, atol=1e-5).all(dim=1) for other in (forced, free))
    assert (like_forced ^ like_free).all()
    assert like_forced.float().mean().item() == pytest.approx(share, abs=0.08)


@pytest.mark.parametrize("encoder", ["mlp", "gru", "bigru"])
def test_a_training_step_makes_no_tensor_on_another_device(encoder):
    network = captioner(encoder=encoder).train().to("meta")
    tokens, last = torch.zeros(2, 3, dtype=int, device="meta"), torch.zeros(2, dtype=int, device="meta")
    scores = network(torch.zeros(2, 5, 3, device="meta"), last, tokens, 0.5)
    assert sentence_loss(scores, tokens, tokens != START).device.type == "meta"


A, B = 3, 4
NEXT = {START: {A: 0.5, B: 0.4, END: 0.1}, A: {END: 0.4, B: 0.35, A: 0.25}, B: {END: 0.9, A: 0.1}}


def bigram_step(tokens, hidden, positions):
    scores = np.log([[NEXT[token].get(following, 1e-30) for following in range(5)] for token in tokens])
    return [scores, hidden, positions + tokens, np.eye(5)[tokens]]


def test_greedy_decoding_takes_the_best_word_and_a_beam_the_best_sentences():
    def search(beam, longest=5):
        found = beam_search(bigram_step, np.zeros((1, 1)), beam, longest)
        return [(one.tokens[:-1], round(math.exp(one.log_probability), 4)) for one in found]

    assert search(1) == [((A,), 0.2)]
    assert search(3) == [((B,), 0.36), ((A,), 0.2), ((A, B), 0.1575)]
    assert search(9, longest=1) == [((B,), 0.36), ((A,), 0.2)]


def test_each_sentence_in_the_beam_keeps_its_own_attention():
    *_, third = beam_search(bigram_step, np.zeros((1, 1)), 3, 5)
    assert third.positions == (0, A, A + B)
    assert np.argmax(third.attention, axis=1).tolist() == [START, A, B]


def test_joint_angles_of_a_known_pose():
    pose = np.zeros((13, 3))
    pose[:12, 0] = [0.2, -0.2] * 6
    pose[:12, 1] = np.repeat([1.6, 1.3, 1.0, 1.0, 0.5, 0], 2)
    assert joint_angles(np.stack([pose] * 3)) == pytest.approx(0, abs=1e-3)
    pose[ELBOWS.start], pose[WRISTS.start] = [0.5, 1.6, 0], [0.5, 1.6, 0.3]  # out to the left, forearm forward
    pose[KNEES.start + 1], pose[ANKLES.start + 1] = [-0.2, 1, 0.5], [-0.2, 0.5, 0.5]  # the right knee up
    (angles,) = np.degrees(joint_angles(turned(np.stack([pose] * 3), np.full(3, 2.0)) + 7)).round()
    arms, legs = angles[3:].reshape(2, 4, 2)
    assert (arms.T.tolist(), legs.T.tolist()) == ([[0, 90, 90, 0], [0] * 4], [[0] * 4, [90, 0, 90, 0]])


def test_cartesian_inputs_keep_the_path_but_not_the_starting_place(routine):
    positions = routine.positions
    moved = turned(positions, np.full(len(positions), 1.3)) + np.array([4, 2, -9])
    np.testing.assert_allclose(cartesian(moved), cartesian(positions), atol=1e-4)
    assert np.hypot(*cartesian(positions)[-1, [0, 2]]) > 2
