"""The list of actions is the one place that knows them."""

import ast
import subprocess
import sys
import textwrap
from pathlib import Path

import msgspec

import kinescribe
from kinescribe.library.language import vocabulary
from kinescribe.motion import actions
from kinescribe.motion.actions import ACTIONS, OTHER, POSTURE_NAMES, Action
from kinescribe.motion.body.rig import names as joint_names
from kinescribe.motion.measures import checks, moments, posture, repetitions, sides
from kinescribe.motion.measures.changes import arms, legs, trunk
from kinescribe.motion.model.files import load_model
from kinescribe.motion.readers.keypoints import poses
from kinescribe.motion.readers.skeletons import mvnx, mvnx_skeleton
from kinescribe.training.motion.datasets.published import public
from kinescribe.training.motion.examples import keyed, synthetic
from kinescribe.training.motion.labels import classes, games, label_sets, splits
from kinescribe.training.motion.labels import frame_labels as labels
from kinescribe.training.motion.pictures import takes as filmed_takes
from kinescribe.training.motion.teaching import naming

ROOT = Path(kinescribe.__file__).parent
TRAINING_DATA = (filmed_takes, classes, labels, games, label_sets, splits, keyed, synthetic, public)
# The same words in another sense: the shapes that a pose has, a rig's helper joints, a tool, and English verbs.
SAME_WORDS = {posture: POSTURE_NAMES, checks: POSTURE_NAMES, joint_names: ["bend"], vocabulary: ["hammer", "gesture"]}
SAME_WORDS |= {mvnx: ["type"], mvnx_skeleton: ["type"], poses: ["point"]}
WORD_LISTS = (naming, arms, legs, trunk)


def run_with(entries, script):
    """In a new process, as if the entries had been written in the list."""
    opening = (
        "import sys\nfrom kinescribe.motion.actions import ACTIONS, Definition\n"
        f"ACTIONS.update((entry.name, entry) for entry in {entries})\n"
    )
    done = subprocess.run([sys.executable, "-c", opening + textwrap.dedent(script)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_no_other_module_names_an_action():
    exempt = {Path(module.__file__) for module in (*TRAINING_DATA, *WORD_LISTS)}
    exempt |= set(Path(actions.__file__).parent.glob("*.py"))
    paths = {path for folder in ("motion", "library", "training/motion") for path in (ROOT / folder).rglob("*.py")}
    leaks = {
        (path, node.value)
        for path in paths - exempt
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and node.value in ACTIONS and node.value != "turn"  # also a fact's name
    }
    same = {(Path(module.__file__), word) for module, words in SAME_WORDS.items() for word in words}
    assert len(paths) > 100 and leaks - same == set()


def test_entries_name_just_the_measures_that_exist():
    entries = ACTIONS.values()
    assert {entry.check for entry in entries} - {None} == set(checks.CHECKS)
    assert {entry.count for entry in entries} - {None} == set(repetitions.COUNTERS)
    assert {entry.side for entry in entries} == set(sides.SIDE_RULES)
    assert {entry.moment for entry in entries} - {None} == set(moments.MOMENTS)
    assert {entry.broader for entry in entries} - {None} <= set(ACTIONS)
    by_frame = [(entry, *entry.frame_check) for entry in entries if entry.frame_check]
    assert {check for _, check, _ in by_frame} == set(checks.FRAME_CHECKS)
    assert all(otherwise == OTHER or ACTIONS[otherwise].arms == entry.arms for entry, _, otherwise in by_frame)


def test_a_model_stores_only_an_actions_wording():
    for stored in load_model().settings.actions:
        written = msgspec.json.encode(ACTIONS[stored.name].stored())
        assert b"family" not in written and msgspec.json.decode(written, type=Action).phrase == stored.phrase


def test_one_entry_adds_an_action():
    entry = """Definition("hail", "hails a cab", "hand", family="gesture", arms=True, search="flag down",
        check="hand high", count="hand lifts", side="one hand")"""
    script = """
        from kinescribe.library.language.query import parse

        (constraint,) = parse("flags down twice with the left hand")[0].constraints
        assert (constraint.actions, constraint.count, constraint.facts) == (("hail",), (2, 2), {"side": ("left",)})
        assert "numpy" not in sys.modules

        import numpy as np
        from kinescribe.motion.text.captioning.phrases import first_action
        from kinescribe.motion.recognise.facts import measure
        from kinescribe.motion.model.grammar import sentences
        from kinescribe.motion.measures.checks import is_possible
        from kinescribe.motion.recognise.segments import Segment
        from kinescribe.performer import Controls, gaits, gestures, pose
        from kinescribe.training.motion.labels.label_sets import ARMS, track_of

        style, hail = np.random.default_rng(0), ACTIONS["hail"]
        twice = pose(Controls.joined([gestures.raise_hand(style, "left")] * 2)).positions
        phrases = measure(twice, Segment(0, len(twice), "hail"), hail.stored(), 0.85, "whole").phrases
        said = " ".join(phrases.get(token, token) for token in sentences(hail, phrases)[0][:-1])
        assert said == "a person hails a cab twice with the left hand", said
        assert first_action(said) == "hail" and track_of("hail") == ARMS
        assert is_possible(twice, "hail") and not is_possible(pose(gaits.walk(style, 3)).positions, "hail")
    """
    run_with(f"[{entry}]", script)


def test_a_track_can_be_trained_with_over_200_classes():
    script = """
        from functools import partial
        import torch
        from kinescribe.training.motion.examples import synthetic
        from kinescribe.training.motion.examples.batches import frame_batch
        from kinescribe.training.motion.examples.corpus import Corpus
        from kinescribe.training.motion.examples.mixing import draw_take
        from kinescribe.training.motion.networks.encoder import Encoder, frame_loss
        from kinescribe.training.motion.labels.label_sets import BODY, TRACKS

        synthetic._MOVES["move 199"] = synthetic._MOVES["squat"]
        inputs, takes, permitted, _ = frame_batch(partial(draw_take, Corpus([], 2)), 0, 0)
        column = TRACKS[BODY].index("move 199")
        is_sure = permitted[:, column] & (permitted.sum(dim=1) == 1)
        assert column > 200 and is_sure.any() and permitted.any(dim=1).all()
        assert not permitted[:, column - 199 : column].any()
        scores = torch.zeros_like(Encoder()(inputs, takes)[1], requires_grad=True)
        frame_loss(scores.log_softmax(dim=1), permitted).backward()
        assert (scores.grad[is_sure].argmin(dim=1) == column).all()
    """
    run_with('[Definition(f"move {n}", "moves", family="exercise", weight=20) for n in range(200)]', script)
