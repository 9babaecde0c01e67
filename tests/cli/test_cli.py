import hashlib
import json
import re
import subprocess
import sys

import pytest
from takes import run

import kinescribe
from kinescribe.release import RELEASE


def test_sentences_go_to_stdout_and_notes_to_stderr(bvh):
    result = run("describe", bvh)
    assert result.exit_code == 0
    assert all(re.fullmatch(r"\d+\.\d-\d+\.\d s  A person .+\.", line) for line in result.stdout.splitlines())
    assert "the left hand" in result.stdout
    assert "Y up; centimetres" in result.stderr


def test_one_bad_file_does_not_stop_the_rest(bvh, tmp_path):
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    result = run("describe", tmp_path / "lost.bvh", bvh, tmp_path / "photo.png", tmp_path, bvh, "--json")
    assert result.exit_code == 1
    sources = [json.loads(line)["source"] for line in result.stdout.splitlines()]
    assert [source["sha256"] for source in sources] == [hashlib.sha256(bvh.read_bytes()).hexdigest()] * 2
    errors = [line for line in result.stderr.splitlines() if line.startswith("kinescribe: ")]
    causes = ["lost.bvh: can't be read", "photo.png: is a still picture", "is a folder"]
    assert all(cause in line for cause, line in zip(causes, errors, strict=True))


def test_output_fps_and_range_reach_the_description(bvh, tmp_path):
    result = run("describe", bvh, "-o", tmp_path / "out.json", "--fps", 25, "--from", 2, "--to", 6)
    saved = kinescribe.load(tmp_path / "out.json")
    assert (result.exit_code, result.stdout, saved.source.fps) == (0, "", 25)
    assert all(2 <= cue.start < cue.end <= 6 for cue in saved.cues)


@pytest.mark.parametrize(
    "options",
    [["-o", "out.docx"], ["--fps", "0"], ["--from", "5", "--to", "2"], ["other.bvh", "-o", "out.json"]],
)
def test_wrong_usage_exits_2(bvh, options):
    assert run("describe", bvh, *options).exit_code == 2


def test_the_mapping_is_never_written_over(bvh, tmp_path):
    mapping = tmp_path / "rig.json"
    mapping.write_text("{}")
    result = run("describe", bvh, "--skeleton", mapping, "-o", mapping)
    assert (result.exit_code, mapping.read_text()) == (1, "{}")


def test_a_file_that_is_no_model_gets_one_line(bvh):
    result = run("describe", bvh, "--model", bvh)
    assert result.exit_code == 1
    assert (
        result.stderr
        == f"kinescribe: {bvh}: is damaged or not a model; give a file that `kinescribe train motion` wrote\n"
    )


def test_the_version_is_printed():
    result = run("--version")
    assert (result.exit_code, result.stdout) == (0, f"kinescribe {RELEASE}\n")


def test_describing_needs_no_pytorch(bvh):
    program = "import sys; sys.modules.update(torch=None, onnx=None); from kinescribe.cli import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "describe", bvh], capture_output=True, text=True, check=True
    )
    assert "waves" in result.stdout


def test_a_stretch_past_the_end_is_refused_in_the_user_s_own_times(bvh):
    result = run("describe", bvh, "--from", 60, "--to", 90)
    assert result.exit_code == 1 and "nothing from 60 s to 90 s" in result.stderr
