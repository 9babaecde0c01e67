"""An output that can't be written is refused before the work, which may be an hour's stream or a day's training."""

import os

import pytest
from faults import bound_by_permissions, room_for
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
def test_a_full_disk_is_refused_first(name, tmp_path):
    with room_for(0):
        result = run(*COMMANDS[name], "-o", tmp_path / name)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and f"{name}: can't be written" in line and not os.listdir(tmp_path)


def test_a_read_only_folder_is_refused_first(tmp_path):
    tmp_path.chmod(0o555)
    result = bound_by_permissions("live", "-", "-o", tmp_path / "cues.json")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and "cues.json: is in a folder that can't be written to" in line


@pytest.mark.parametrize("name", ["cues.json", "scores.json", "take.gif"])
def test_a_folder_of_the_outputs_name_is_refused_first(name, tmp_path):
    (tmp_path / name).mkdir()
    result = run(*COMMANDS[name], "-o", tmp_path / name)
    assert result.exit_code == 1 and f"{name}: is a folder" in result.stderr
