"""Synthetic takes for tests, in styles that training never draws."""

import numpy as np
from typer.testing import CliRunner

import kinescribe
from kinescribe.cli import app
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, FACE
from kinescribe.motion.readers import Given, read_takes
from kinescribe.performer import Controls, pose

REST_SECONDS = 1.0
ROUTINE = [("wave", "left"), ("walk", None), ("kick", "right")]


def read_take(path, fps=None):
    (take,) = read_takes(path, Given(fps))
    return take


def run(*arguments, text=None):
    """A crash is raised, since it would otherwise pass for a refusal: both exit with 1."""
    return CliRunner().invoke(app, list(map(str, arguments)), input=text, catch_exceptions=False)


def style(seed):
    return np.random.default_rng([77, seed])


def perform(*moves):
    """The moves with a rest before, between and after."""
    rest = Controls.still(REST_SECONDS)
    return pose(Controls.joined([rest, *(part for move in moves for part in (move, rest))]))


def describe_positions(positions, fps=30, **options):
    return kinescribe.describe(positions[:, :FACE] * ADULT_LEG_METRES, fps=fps, layout="kinescribe", **options)


def actions(description):
    return [cue for cue in description.cues if cue.action != "stand"]


def account(description):
    return [(cue.action, cue.facts.get("side")) for cue in actions(description)]


def edit_rows(path, change):
    """Rewrite a BVH file's frames, keeping its frame count true."""
    head, motion = path.read_text().split("MOTION\n")
    _, frame_time, *rows = motion.splitlines()
    rows = change(np.loadtxt(rows))
    lines = [" ".join(f"{value:.4f}" for value in row) for row in rows]
    path.write_text("\n".join([f"{head}MOTION", f"Frames: {len(rows)}", frame_time, *lines, ""]))


def flapping(seed):
    """A move that the vocabulary lacks: elbows out, forearms swinging below them."""
    controls = Controls.still(3 + seed / 2)
    ease = np.sin(np.pi * controls.times / controls.seconds)[:, None] ** 0.5
    controls.arms[:, :, 0, 0], controls.arms[:, :, 0, 1] = ease, ease * (0.9 + seed / 20)
    controls.arms[:, :, 1, 0] = ease * np.sin(controls.times * (6 + seed))[:, None]
    return controls
