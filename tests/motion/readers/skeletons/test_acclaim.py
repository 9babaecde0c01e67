import numpy as np
import pytest
from takes import read_take
from writers import AMC, ASF

from kinescribe import InputError


@pytest.fixture
def amc(tmp_path):
    (tmp_path / "07.asf").write_text(ASF)
    (tmp_path / "07_01.amc").write_text(AMC)
    return tmp_path / "07_01.amc"


def tips(path):
    take = read_take(path)
    return take.locate([take.names.index("upper end"), take.names.index("lower end")], np.arange(2))


def test_bones_turn_about_their_own_axes_innermost_first(amc):
    # Frame 1: upper's own X is the world's Y, which takes +X to -Z. Frame 2: X takes +Y to +Z, and Z leaves it.
    np.testing.assert_allclose(tips(amc), [[[1, 0, -2], [1, 3, -2]], [[2, 0, 0], [2, 0, 3]]], atol=1e-5)


def test_radians_pose_the_same(amc):
    in_degrees = tips(amc)
    amc.write_text(AMC.replace("DEGREES", "RADIANS").replace("90", str(np.pi / 2)))
    np.testing.assert_allclose(tips(amc), in_degrees, atol=1e-5)


def test_the_rate_is_120_unless_given(amc):
    assert (read_take(amc).fps, read_take(amc, fps=60).fps) == (120, 60)


def test_the_skeleton_named_after_the_take_is_chosen(amc):
    (amc.parent / "0.asf").write_text("not this one")
    (amc.parent / "07.asf").rename(amc.parent / "07.ASF")
    assert read_take(amc).notes[0] == "skeleton from 07.ASF"


def test_a_missing_or_ambiguous_skeleton_is_not_guessed(amc):
    (amc.parent / "07.asf").rename(amc.parent / "a.asf")
    assert read_take(amc).notes[0] == "skeleton from a.asf"
    (amc.parent / "b.asf").write_text(ASF)
    with pytest.raises(InputError, match="2 ASF skeletons"):
        read_take(amc)
    for name in ("a.asf", "b.asf"):
        (amc.parent / name).unlink()
    with pytest.raises(InputError, match="no ASF skeleton"):
        read_take(amc)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (AMC[:-4], "line 10"),
        (AMC.removesuffix("lower 90 90\n"), "frame 2 lacks"),
        (AMC[: AMC.index("2\n")], "only one frame"),
        (AMC.replace("lower", "tail"), "doesn't fit"),
        ("Dear diary\n", "not AMC"),
    ],
)
def test_bad_motion_names_the_cause(amc, text, cause):
    amc.write_text(text)
    with pytest.raises(InputError, match=cause):
        read_take(amc)


@pytest.mark.parametrize("kept", [0, 150, 300, len(ASF) - 8])
def test_a_cut_off_skeleton_is_the_file_named(amc, kept):
    (amc.parent / "07.asf").write_text(ASF[:kept])
    with pytest.raises(InputError, match=r"07\.asf: is not a whole ASF"):
        read_take(amc)


@pytest.mark.parametrize("line", [":SAMPLES-PER-SECOND 29.97", ":samples-per-second\t29,97  # NTSC"])
def test_a_stated_rate_is_used_unless_another_is_given(amc, line):
    amc.write_text(f"{line}\n{AMC}")
    assert (read_take(amc).fps, read_take(amc, fps=60).fps) == (29.97, 60)
    assert read_take(amc).notes == ["skeleton from 07.asf"]


@pytest.mark.parametrize("rate", ["fast", "0", "nan", ""])
def test_a_useless_rate_asks_for_the_real_one(amc, rate):
    amc.write_text(f":SAMPLES-PER-SECOND {rate}\n{AMC}")
    with pytest.raises(InputError, match="--fps"):
        read_take(amc)
    assert read_take(amc, fps=60).fps == 60


def test_a_bone_that_is_left_out_stays_as_it_was(amc):
    amc.write_text(AMC.replace("upper 0", "upper 90"))
    whole = tips(amc)
    amc.write_text(AMC.replace(":FULLY-SPECIFIED\n", "").replace("upper 0\n", ""))
    np.testing.assert_allclose(tips(amc), whole)
