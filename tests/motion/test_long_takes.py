"""A take that is worked on in blocks, by several threads, or from a temporary file is the same take."""

import tempfile
import tracemalloc

import numpy as np
import pytest
import writers
from takes import edit_rows, read_take

import kinescribe
from kinescribe.motion.body.canonical import canonical_body
from kinescribe.motion.kinematics.features import features_with_head
from kinescribe.motion.model import networks as model
from kinescribe.motion.model.files import load_model
from kinescribe.motion.readers.skeletons import bvh as bvh_reader
from kinescribe.motion.readers.skeletons import rows
from kinescribe.motion.readers.tables.cells import sheet


@pytest.fixture
def in_small_blocks(monkeypatch):
    monkeypatch.setattr(bvh_reader, "_CHARACTERS_AT_ONCE", 5000)
    monkeypatch.setattr(rows, "_MOST_IN_MEMORY", 10_000)
    monkeypatch.setattr(model, "_STEPS_AT_ONCE", 20)


def test_blocks_and_a_temporary_file_change_nothing(bvh, request):
    whole = kinescribe.describe(bvh)
    request.getfixturevalue("in_small_blocks")
    assert kinescribe.describe(bvh) == whole


def test_the_encoder_is_given_all_that_it_can_see(bvh, in_small_blocks):
    positions, bundled = canonical_body(read_take(bvh)).positions, load_model()
    at_once = bundled.encoder.run(None, {"features": features_with_head(positions)})[0]
    np.testing.assert_allclose(bundled.states(positions), at_once, atol=1e-4)


def test_threads_change_nothing(bvh, monkeypatch):
    edit_rows(bvh, lambda rows: np.tile(rows, (30, 1)))
    shared = kinescribe.describe(bvh)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert kinescribe.describe(bvh) == shared
    assert sum(cue.action == "kick" for cue in shared.cues) == 30


@pytest.mark.parametrize(
    ("row", "cause"), [("1 2 3", "has 3 values in frame 150 "), ("x " * 48, "other than a number in frame 150;")]
)
def test_a_fault_in_a_later_block_is_placed(bvh, in_small_blocks, row, cause):
    head, motion = bvh.read_text().split("0.0333333\n")
    lines = motion.splitlines()
    bvh.write_text("\n".join([f"{head}0.0333333", *lines[:149], row, *lines[150:]]))
    with pytest.raises(kinescribe.InputError, match=cause):
        kinescribe.describe(bvh)


def test_no_room_for_the_temporary_file_is_explained(bvh, in_small_blocks, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(kinescribe.OutputError, match=r"take\.bvh: .*TMPDIR"):
        kinescribe.describe(bvh)


def test_the_body_is_made_without_copying_the_take(bvh, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # each thread has a block of its own
    edit_rows(bvh, lambda rows: np.tile(np.repeat(rows, 4, axis=0), (80, 1)))
    take = read_take(bvh, fps=120)
    tracemalloc.start()
    canonical_body(take)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * len(take.times) * 13 * 3 * 8


def test_a_tables_quick_and_careful_blocks_agree(routine, tmp_path, monkeypatch):
    tracks, path = writers.markers(routine), tmp_path / "take.trc"
    tracks["LELB"][40:45] = tracks["RANK"][100:103] = np.nan
    path.write_text(writers.trc(tracks))
    monkeypatch.setattr(sheet, "_ROWS_AT_ONCE", 30)
    quick = canonical_body(read_take(path)).positions
    monkeypatch.setattr(sheet.Sheet, "_plain_numbers", lambda *_: None)
    np.testing.assert_array_equal(canonical_body(read_take(path)).positions, quick)
