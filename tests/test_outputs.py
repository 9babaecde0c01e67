"""An output that can't be written is refused before the work, which may be an hour's stream or a day's training."""

import os

import pytest
from takes import run

COMMANDS = {
    "cues.json": ["live", "-"],
    "film.vtt": ["describe", "missing.mp4"],
    "cast.json": ["ground", "missing.mp4", "missing.vtt"],
    "scores.json": ["evaluate", "motion", "--no-neural", "--data", "missing"],
    "studio.model": ["train", "motion", "--data", "missing"],
    "take.gif": ["plot", "animation", "missing.bvh"],
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_read_only_folder_is_refused_first(name, tmp_path, monkeypatch):
    access = os.access  # permissions alone wouldn't stop root
    monkeypatch.setattr(os, "access", lambda path, mode, **kw: str(path) != str(tmp_path) and access(path, mode, **kw))
    result = run(*COMMANDS[name], "-o", tmp_path / name)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and f"{name}: is in a folder that can't be written to" in line


@pytest.mark.parametrize("name", ["cues.json", "scores.json", "take.gif"])
def test_a_folder_of_the_outputs_name_is_refused_first(name, tmp_path):
    (tmp_path / name).mkdir()
    result = run(*COMMANDS[name], "-o", tmp_path / name)
    assert result.exit_code == 1 and f"{name}: is a folder" in result.stderr
