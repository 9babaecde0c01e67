import io

import numpy as np
import pytest
import torch
from rich.console import Console
from takes import perform, style

import kinescribe
from kinescribe.models.runtime import open_graph
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.depth import picture_features
from kinescribe.motion.kinematics.features import features_with_head, mirrored
from kinescribe.motion.kinematics.geometry import across, length, turned
from kinescribe.motion.kinematics.joints import ANKLES, SHOULDERS
from kinescribe.motion.measures.signals import hand_gap
from kinescribe.motion.model.bundled import BUNDLED
from kinescribe.motion.model.files import load_model
from kinescribe.performer import gaits, gestures, moves, pose
from kinescribe.training import loop
from kinescribe.training.motion.calibration import CREDULOUS
from kinescribe.training.motion.examples.augment import on_another_rig
from kinescribe.training.motion.examples.clips import Clip
from kinescribe.training.motion.labels.games import GameClip
from kinescribe.training.motion.labels.sources import TRAINING_SETS, Recording, read_set
from kinescribe.training.motion.labels.splits import TRIAL_RUNS, split_of
from kinescribe.training.motion.networks.encoder import Encoder
from kinescribe.training.motion.pictures import recipe as for_pictures
from kinescribe.training.motion.pictures.estimator import with_estimators_errors
from kinescribe.training.motion.recipe import TrainingData, train
from kinescribe.training.motion.teaching.model_file import ModelFile


def quiet():
    return Console(file=io.StringIO())


def recording(source, subject, label="squat", seed=0):
    body = Body(perform(moves.squat(style(seed))).positions.astype(np.float32), 0.85, [], [])
    return Recording(source, "take", subject, label, [], body)


def test_the_recipe_writes_a_model_that_agrees_with_pytorch(tmp_path, bvh, routine):
    recordings = [recording("utd_mhad", f"s{number}", seed=number) for number in range(1, 6)]
    games = [
        GameClip(run.sources[0], "", "Squat", ("squat",), (), "", recordings[0].body)
        for run in TRIAL_RUNS.values()
        if run.sources
    ]
    train(TrainingData(recordings, games), tmp_path / "tiny.model", tmp_path / "work", steps=6, console=quiet())
    assert kinescribe.describe(bvh, model=tmp_path / "tiny.model").model == "tiny"
    assert {path.stem for path in (tmp_path / "work").glob("*.model")} == {*TRIAL_RUNS, "held-out"}
    model, encoder = load_model(tmp_path / "tiny.model"), Encoder().eval()
    assert "wave" in model.settings.unvalidated and "squat" not in model.settings.unvalidated
    encoder.load_state_dict(torch.load(tmp_path / "work" / "encoder-all.pt")["network"])
    expected = encoder(torch.from_numpy(features_with_head(routine.positions)))[0].detach()
    np.testing.assert_allclose(model.encode(routine.positions).states, expected, atol=1e-3)


def fit_line(checkpoint, steps=10, stop_after=None):
    torch.manual_seed(0)
    network, seen = torch.nn.Linear(1, 1), []

    def loss(number):
        if len(seen) == stop_after:
            raise KeyboardInterrupt
        seen.append(number)
        return (network(torch.tensor([float(number)])) - 3).square().sum()

    loop.fit(network, int, loss, steps, 0.1, checkpoint, quiet())
    return network.weight.item(), seen


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_STEPS_PER_CHECKPOINT", 4)
    unbroken, _ = fit_line(tmp_path / "a.pt")
    with pytest.raises(KeyboardInterrupt):
        fit_line(tmp_path / "b.pt", stop_after=6)
    assert fit_line(tmp_path / "b.pt") == (unbroken, [4, 5, 6, 7, 8, 9])


def test_a_checkpoint_that_does_not_fit_is_refused(tmp_path):
    fit_line(tmp_path / "a.pt")
    with pytest.raises(kinescribe.InputError, match="another length"):
        fit_line(tmp_path / "a.pt", steps=20)
    (tmp_path / "a.pt").write_bytes(b"junk")
    with pytest.raises(kinescribe.InputError, match="damaged"):
        fit_line(tmp_path / "a.pt")


def test_a_clip_gives_back_its_motion_and_its_mirror_image(routine):
    clip = Clip.of(routine.positions, np.zeros((len(routine.positions), 2), int))
    for rebuilt, original in ((clip, routine.positions), (clip.mirrored(), mirrored(routine.positions))):
        positions = rebuilt.positions()[:, :12]
        np.testing.assert_allclose(positions - positions[0, 0], original[:, :12] - original[0, 0], atol=0.04)


def test_other_rigs_have_other_shoulders_and_can_still_clap():
    positions = pose(gestures.clap(style(0))).positions
    clip = Clip.of(positions, np.zeros((len(positions), 2), int))
    rigs = [on_another_rig(clip, style(seed)).positions() for seed in range(40)]
    widths = np.array([length(across(rig, SHOULDERS)).mean() for rig in rigs])
    gaps = np.array([hand_gap(rig).min() for rig in rigs])
    assert widths.min() < 0.28 and widths.max() > 0.53
    assert np.median(gaps[widths > 0.5]) < hand_gap(positions).min() + 0.07


def test_a_performer_has_one_split_whichever_folder_holds_them():
    assert split_of(recording("cmu", "94")) == split_of(recording("cmu_extra", "94")) == "validation"
    assert split_of(recording("cmu", "08")) == split_of(recording("cmu", "8")) == "test"


def test_nothing_that_forbids_commercial_use_is_read(motion_data):
    assert not {"bandai_namco", "sfu"} & set(TRAINING_SETS)
    (take,) = read_set(motion_data, "accad", lambda name, _: "CrawlBackward" in name)  # it has BABEL rows
    assert take.segments == []


def test_the_recipe_for_pictures_learns_depth_and_writes_a_model(tmp_path):
    data = TrainingData([recording("cmu", "01"), recording("cmu", "94")], [])
    for_pictures.train(data, ModelFile.read(BUNDLED), tmp_path, 30, quiet())
    positions = perform(gestures.wave(style(1), "left", 3)).positions
    inputs = picture_features(positions[..., :2], square_pixels=True)
    (body,) = open_graph(tmp_path / for_pictures.DEPTH).run(None, {"points": inputs[None]})
    truth = positions[:, :12] - positions[:, 6:8].mean(axis=1, keepdims=True)
    assert abs(body[0, :, :-3].reshape(-1, 12, 3) - truth).mean() < 0.7 * abs(truth).mean()
    settings = load_model(tmp_path / for_pictures.MODEL).settings
    assert settings.for_pictures and settings.calibration != CREDULOUS


def test_the_simulated_estimator_jitters_and_swaps_legs_but_mostly_tells_the_truth():
    errors, swapped = [], 0
    for seed in range(40):
        true = turned(perform(gaits.walk(style(seed), 3, speed=1.4)).positions, np.array([np.pi / 2]))
        found = with_estimators_errors(true, style(seed))
        errors.append(length(found - true)[:, ANKLES])
        swapped += (errors[-1] > 0.3 + length(found[:, ANKLES] - true[:, ANKLES][:, ::-1])).all(axis=1).any()
    assert 0.02 < np.median(errors) < 0.15 and 5 < swapped < 38
