import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch
from data_sets import MOVES, guo_folder, kit_folder, own_folder, play, plays
from faults import KINESCRIBE
from rich.console import Console
from takes import perform, run, style

import kinescribe
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.caption_take import caption_body
from kinescribe.motion.describe import describe_body
from kinescribe.motion.model.bundled import BUNDLED
from kinescribe.motion.model.files import load_model, pack
from kinescribe.motion.text.caption import Caption
from kinescribe.motion.text.captioning import attended
from kinescribe.motion.text.captioning.phrases import phrases_of
from kinescribe.motion.text.captioning.tokens import END, tokenise
from kinescribe.motion.text.timed import Timed
from kinescribe.performer import gestures, to_bvh
from kinescribe.scoring.motion import evaluate_motion
from kinescribe.training import loop
from kinescribe.training.motion.datasets import Example, read_examples
from kinescribe.training.motion.paper.config import PRESETS, changed, read_config, read_grid
from kinescribe.training.motion.paper.data import TrainingData, padded_poses, samples_of
from kinescribe.training.motion.paper.network import Captioner, best_tokens
from kinescribe.training.motion.paper.recipe import train_captioner

SMALL = changed(PRESETS["quick"], {"hidden_size": 32, "embedding_size": 16, "batch_size": 16, "min_count": 1})


def body_of(positions):
    return Body(positions.astype(np.float32), 0.85, [], [])


@pytest.fixture(scope="module")
def examples():
    takes = [*plays(20), *plays(20, 2)]
    return [Example(str(at), body_of(one.posed.positions), [one.sentence], "train") for at, one in enumerate(takes)]


def trained(examples, folder, **settings):
    content = train_captioner(examples, changed(SMALL, settings), "small", folder, Console(file=io.StringIO())).model
    (folder / "small.model").write_bytes(content)
    return folder / "small.model"


@pytest.fixture(scope="module")
def model(examples, tmp_path_factory):
    return trained(examples, tmp_path_factory.mktemp("model"), inputs="features", batches=250, learning_rate=0.01)


def test_it_learns_what_and_when_from_sentences_alone(model):
    loaded, named, timed = load_model(model), [], []
    for seed, actions in enumerate(pairwise([*MOVES, "walk"]), 70):
        played = play(actions, seed)
        cues = describe_body(body_of(played.posed.positions), loaded)
        named.append([cue.text.lower() for cue in cues] == [f"{sentence}." for _, sentence, *_ in played.stretches])
        if named[-1]:
            timed += [
                start < cue.end and cue.start < end
                for cue, (*_, start, end) in zip(cues, played.stretches, strict=True)
            ]
    assert sum(named) >= 3 and np.mean(timed) >= 0.8


def test_the_n_best_and_their_attention(model, bvh):
    captions = kinescribe.caption(bvh, model=model, beam=3)
    assert len({caption.text for caption in captions}) == 3
    for caption in captions:
        assert len(caption.attention) == len(caption.words) + 1 and (np.diff(caption.positions) >= 0).all()
        for weights, (first, stop) in zip(caption.attention, caption.windows, strict=True):
            assert np.flatnonzero(weights).tolist() == list(range(first, stop))


def test_cues_are_the_phrases_windows_and_geometry_has_the_last_word(model, monkeypatch):
    words = tokenise("a man kicks with his left leg then does a cartwheel")
    places = np.array([0, 0, 12, 13, 13, 14, 15, 16, 18, 19, 20, 20])
    windows = np.stack([np.maximum(places - 5, 0), places + 5], axis=1)
    caption = Caption(words, -1, np.zeros((12, 30)), places, windows, phrases_of(words))
    monkeypatch.setattr(attended, "written_captions", lambda *_: [caption])
    (cue,) = describe_body(body_of(play(["kick"]).posed.positions), load_model(model))
    assert (cue.text, cue.facts["side"]) == ("A person kicks with their right leg.", "right")
    assert (cue.start, cue.end) == (0.7, 2.4)
    edges = [time for word in cue.words for time in (word.start, word.end)]
    assert edges == sorted(edges) and cue.words[2].start == pytest.approx(1.25, abs=0.05)


def test_a_verb_that_only_its_training_sentences_hold_is_described(examples, tmp_path):
    renamed = [replace(example, sentences=["A person moonwalks."]) for example in examples]
    loaded = load_model(trained(renamed, tmp_path, batches=30, learning_rate=0.02))
    cues = describe_body(body_of(play(["walk"]).posed.positions), loaded)
    assert [(cue.action, cue.text) for cue in cues] == [("moonwalk", "A person moonwalks.")]


def test_nothing_is_claimed_of_stillness_or_noise(model):
    still = np.repeat(play(["walk"]).posed.positions[:1], 90, axis=0)
    noise = still + np.random.default_rng(0).normal(0, 0.1, still.shape)
    texts = [cue.text for take in (still, noise) for cue in describe_body(body_of(take), load_model(model))]
    assert texts == ["A person stays standing.", "The joints move erratically, as in noise."]


def test_a_moment_is_not_named_and_a_gap_or_noise_gets_no_caption(model):
    positions, loaded = play(["walk"]).posed.positions[45:90], load_model(model)
    assert [cue.action for cue in describe_body(body_of(positions[:9]), loaded)] == ["other"]
    noise = body_of(positions + np.random.default_rng(0).normal(0, 0.1, positions.shape))
    for body in (replace(body_of(positions), gaps=[(-1, 9)]), noise):
        with pytest.raises(kinescribe.InputError, match="only noise or gaps"):
            caption_body(body, loaded)


def test_an_action_is_told_again_only_where_attention_has_moved_on(model, monkeypatch):
    words = tokenise("a person walks walks walks and walks")
    places = np.array([10, 10, 10, 10, 11, 11, 25, 25])
    caption = Caption(words, -1, np.zeros((8, 40)), places, places[:, None] + [-5, 5], phrases_of(words))
    monkeypatch.setattr(attended, "written_captions", lambda *_: [caption])
    cues = describe_body(body_of(play(["walk"]).posed.positions), load_model(model))
    assert [(cue.start, cue.end) for cue in cues] == [(0.5, 1.5), (2, 3)]


def test_it_is_refused_live(model, bvh):
    result = run("live", bvh, "--model", model)
    assert result.exit_code == 1 and "small.model: is a sentence model" in result.stderr


@pytest.mark.parametrize(
    ("is_bundled", "edit"),
    [
        (False, {"tokens": ["<start>", "<end>", "<unknown>", "walks"]}),
        (False, {"inputs": "angles"}),
        (False, {"longest_sentence": 0}),
        (False, {"config": {}}),
        (True, {"tokens": ["<start>"]}),
        (True, {"actions": []}),
        (True, {"body_classes": ["walk"]}),
        (True, {"calibration": []}),
    ],
    ids=str,
)
def test_a_model_that_was_edited_out_of_shape_gets_one_line(model, is_bundled, edit, bvh, tmp_path):
    with zipfile.ZipFile(BUNDLED if is_bundled else model) as archive:
        settings = json.loads(archive.read("settings.json"))
        graphs = archive.read("encoder.onnx"), archive.read("decoder.onnx")
    (tmp_path / "edited.model").write_bytes(pack(settings | edit, *graphs))
    result = run("describe", bvh, "--model", tmp_path / "edited.model")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and "edited.model: has settings" in line


def test_a_model_that_seems_encrypted_is_damaged(model, tmp_path):
    content = bytearray(model.read_bytes())
    content[content.rindex(b"PK\x01\x02") + 8] |= 1
    (tmp_path / "locked.model").write_bytes(content)
    with pytest.raises(kinescribe.ModelError, match="is damaged"):
        load_model(tmp_path / "locked.model")


def test_a_long_take_is_described_to_its_end_and_indexed(model, tmp_path):
    posed = perform(*(gestures.wave(style(seed), "left", 3) for seed in range(10)))
    cues = describe_body(body_of(posed.positions), load_model(model))
    assert sum(cue.action == "wave" for cue in cues) >= 4 and cues[-1].end > len(posed.positions) / 30 - 6
    (tmp_path / "waves.bvh").write_text(to_bvh(posed))
    kinescribe.index(tmp_path, tmp_path / "index.db", model=model, jobs=1)
    assert kinescribe.find("waves", tmp_path / "index.db")


@pytest.mark.parametrize(
    "settings",
    [
        {"encoder": "gru", "attention": "soft", "inputs": "angles"},
        {"encoder": "bigru", "attention": "local", "mask": False},
        {"encoder": "deep mlp", "overlap": 0.8, "causal": True},
        {"softmax": "window", "beta": 0},
    ],
    ids=str,
)
def test_every_variant_writes_a_model_that_says_what_pytorch_says(examples, tmp_path, settings, bvh):
    model = load_model(trained(examples[:10], tmp_path, batches=12, **settings))
    config = changed(SMALL, settings)
    data = TrainingData(samples_of(examples[:10], config), config)
    network = Captioner(config, data.samples[0].poses.shape[1], len(data.tokens)).eval()
    network.load_state_dict(torch.load(next(tmp_path.glob("*.pt")))["network"])
    scores = network(*padded_poses(data.samples), torch.zeros(10, data.longest_sentence, dtype=int), 0)
    for example, numbers in zip(examples, best_tokens(scores).tolist(), strict=False):
        words = [data.tokens[number] for number in numbers[: [*numbers, END].index(END)]]
        assert caption_body(example.body, model)[0].words == words
    assert kinescribe.describe(bvh, model=model).cues


def test_times_play_no_part_in_training_and_other_data_never_resumes(examples, tmp_path):
    timed = [replace(example, segments=[Timed("walk", 0, 1)]) for example in examples[:5]]
    (tmp_path / "other").mkdir()
    plain = trained(examples[:5], tmp_path, batches=3).read_bytes()
    assert trained(timed, tmp_path / "other", batches=3).read_bytes() == plain
    assert trained(examples[5:10], tmp_path, batches=3).read_bytes() != plain


def test_training_leaves_the_programs_arithmetic_as_it_was(examples, tmp_path):
    trained(examples[:5], tmp_path, batches=1)
    assert sys.float_info.min / 2 > 0


def test_an_epoch_holds_every_sentence_once(examples):
    data = TrainingData(samples_of(examples, SMALL), SMALL)
    seen = [last for number in range(3, 6) for last in data.batch(number)[1].tolist()]
    assert sorted(seen) == sorted(len(sample.poses) - 1 for sample in data.samples)


def test_training_ends_with_the_weights_that_scored_best(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_STEPS_PER_CHECKPOINT", 1)
    for _ in range(2):  # the second run only reads the checkpoint
        network = torch.nn.Linear(1, 1, bias=False)
        torch.nn.init.zeros_(network.weight)
        near_three = loop.Style(0, False, False, score=lambda network=network: -abs(network.weight.item() - 3))
        rise = lambda _, network=network: -network.weight.sum()  # noqa: E731
        loop.fit(network, int, rise, 8, 1, tmp_path / "a.pt", Console(file=io.StringIO()), near_three)
        assert network.weight.item() == pytest.approx(3, abs=0.01)


@pytest.mark.parametrize(
    ("make", "options", "hidden_size"),
    [
        (kit_folder, [], 64),
        (lambda folder: guo_folder(folder, "kit"), [], 64),
        (guo_folder, [], 256),
        (own_folder, ["--config", "quick"], 64),
    ],
)
def test_the_command_trains_on_each_layout_with_its_preset(make, options, hidden_size, tmp_path, bvh):
    result = run(
        "train", "motion", "--data", make(tmp_path / "set"), "-o", tmp_path / "m.model", "--steps", 2, *options
    )
    assert result.exit_code == 0, result.stderr
    assert load_model(tmp_path / "m.model").settings.config["hidden_size"] == hidden_size
    assert kinescribe.describe(bvh, model=tmp_path / "m.model").model == "m"


def test_a_model_is_scored_on_the_split_that_it_was_trained_with(tmp_path):
    data = own_folder(tmp_path / "set", 20)
    (tmp_path / "a.toml").write_text("split_seed = 5\nbatches = 1")
    run("train", "motion", "--data", data, "--config", tmp_path / "a.toml", "-o", tmp_path / "m.model")
    own, usual = ({one.name for one in read_examples(data, splits=["test"], seed=seed)[0]} for seed in (5, 0))
    assert evaluate_motion(data, tmp_path / "m.model").predictions.keys() == own != usual


def test_a_config_as_people_type_it(tmp_path):
    typed = '\ufeffPreset = "HumanML3D"\r\n\r\nEncoder = "Deep-MLP"\r\nD = 9\r\nalpha = 0.5\r\n'
    (tmp_path / "a.toml").write_bytes(typed.encode())
    config = read_config(tmp_path / "a.toml")
    assert (config.encoder, config.half_window, config.least_shift, config.hidden_size) == ("deep mlp", 9, 9, 256)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("encodr = 'gru'", "use 'encoder'"),
        ("encoder = 'lstm'", "bigru, deep mlp, gru, mlp"),
        ("encoder: gru", "is not TOML"),
        ("half_window = 0", "half_window"),
        ("half_window = nan", "half_window"),
        ("epsilon = 1\noverlap = 0.5", "only one"),
        ("attention = 'soft'\ncausal = true", "need local attention"),
        ("preset = 'kitml2'", "no preset"),
        ("d = 3\nhalf_window = 4", "twice"),
    ],
)
def test_a_wrong_config_gets_one_line(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text)
    options = ["--data", own_folder(tmp_path / "set", 1), "--config", tmp_path / "a.toml", "-o", tmp_path / "m.model"]
    result = run("train", "motion", *options)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and "a.toml: " in line and cause in line


def test_the_grid_is_the_papers_unless_the_config_has_lists(tmp_path):
    papers = {(config.encoder, config.layer_size) for config in read_grid("kit-ml").configs}
    assert papers == {(encoder, size) for encoder in ("mlp", "deep mlp") for size in (64, 128, 256)}
    (tmp_path / "grid.toml").write_text("mask = [true, false]\nD = [5, 9]\nencoder = 'gru'")
    grid = read_grid(tmp_path / "grid.toml")
    assert (grid.axes, len(grid.configs), {one.encoder for one in grid.configs}) == (
        ["mask", "half_window"],
        4,
        {"gru"},
    )


def test_tune_keeps_the_trial_that_validates_best(tmp_path):
    data = own_folder(tmp_path / "set", 15, splits=["train", "train", "validation"])
    (tmp_path / "grid.toml").write_text("preset = 'quick'\nmin_count = 1\nlearning_rate = [1e-9, 0.02]\nbatches = 40")
    command = ["tune", "--data", data, "--config", tmp_path / "grid.toml", "-o", tmp_path / "best.model", "--jobs", "1"]
    result = subprocess.run([*KINESCRIBE, *command], capture_output=True, text=True, timeout=400)
    assert result.returncode == 0, result.stderr
    _, best, worst = result.stdout.splitlines()
    assert best.endswith("learning_rate = 0.02") and float(best.split()[0]) > float(worst.split()[0])
    assert load_model(tmp_path / "best.model").settings.config["learning_rate"] == 0.02
