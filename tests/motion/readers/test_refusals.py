"""What is refused before it is read, and the advice that goes with it."""

import io
import zipfile
from unittest.mock import Mock

import numpy as np
import pytest
from takes import read_take, run

import kinescribe


def header(shape, kind="<f4"):
    content = io.BytesIO()
    np.lib.format.write_array_header_1_0(content, {"descr": kind, "fortran_order": False, "shape": shape})
    return content.getvalue()


@pytest.fixture
def nothing_is_loaded(monkeypatch):
    monkeypatch.setattr(np.lib.format, "read_array", lambda *_, **__: pytest.fail("it was loaded"))


SHAPES = [
    ((10**7, 33, 3), "|i1", 1000, "limit of 4 GB"),  # as doubles
    ((2 * 10**6, 17, 2), "<f4", 30, "12 hours"),
    ((10**6, 17, 2), "<f4", None, "no frame rate"),
    ((3000, 3000, 3), "<f4", 30, "has shape"),
]


@pytest.mark.parametrize(("shape", "kind", "fps", "cause"), SHAPES)
def test_an_array_is_refused_by_its_header(tmp_path, nothing_is_loaded, shape, kind, fps, cause):
    with (tmp_path / "take.npy").open("wb") as file:
        file.write(header(shape, kind))
        file.truncate(file.tell() + np.prod(shape) * np.dtype(kind).itemsize)
    with pytest.raises(kinescribe.InputError, match=cause):
        read_take(tmp_path / "take.npy", fps)


@pytest.mark.parametrize(
    ("name", "shape", "cause"),
    [
        ("joints", (10**9, 22, 3), "limit of 4 GB"),
        ("joints", (900, 900, 3), "has shape"),
        ("poses", (9, 10**5), "SMPL"),
    ],
)
def test_a_compressed_member_is_refused_by_its_header(tmp_path, nothing_is_loaded, name, shape, cause):
    with zipfile.ZipFile(tmp_path / "take.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{name}.npy", header(shape) + bytes(10**7))
    with pytest.raises(kinescribe.InputError, match=cause):
        read_take(tmp_path / "take.npz", 30)


@pytest.mark.parametrize(("fault", "cause"), [(MemoryError(), "more memory"), (KeyError("z"), "please report it")])
def test_an_unforeseen_fault_does_not_stop_the_files_after_it(bvh, monkeypatch, fault, cause):
    monkeypatch.setattr("kinescribe.motion.readers.tables.vendors.trc.read", Mock(side_effect=fault))
    bvh.with_suffix(".trc").write_text("anything")
    result = run("describe", bvh.with_suffix(".trc"), bvh)
    assert (result.exit_code, "waves" in result.stdout, cause in result.stderr) == (1, True, True)


def test_members_that_are_not_needed_are_not_opened(tmp_path):
    np.savez(tmp_path / "take.npz", poses=np.zeros((5, 72)), fps=30, joints=np.array([{"any": "object"}]))
    assert len(read_take(tmp_path / "take.npz").times) == 5


@pytest.mark.parametrize(
    ("name", "trcs", "advice"),
    [
        ("walk_ik.mot", [], "TRC file that it was made from"),
        ("walk_ik.mot", ["static.trc", "walk.TRC"], r"such as \S+walk\.TRC"),
        ("OpenSimData/Kinematics/squat.sto", ["MarkerData/squat.trc", "MarkerData/walk.trc"], r"MarkerData.squat\.trc"),
    ],
)
def test_opensims_results_point_to_the_markers(tmp_path, name, trcs, advice):
    for one in (name, *trcs):
        (tmp_path / one).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / one).write_text("endheader\n")
    with pytest.raises(kinescribe.InputError, match=advice):
        kinescribe.describe(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("take.fbx", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "git lfs pull"),
        ("take.gltf", '{"asset": {"version": "1.0"}, "nodes": {"hips": {}}}', "glTF 2.0 exporter"),
    ],
)
def test_a_sound_file_is_not_sent_to_be_copied_again(tmp_path, name, text, advice):
    (tmp_path / name).write_text(text)
    with pytest.raises(kinescribe.InputError, match=advice):
        kinescribe.describe(tmp_path / name)
