import contextlib
import re
from itertools import permutations

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from takes import read_take

import kinescribe
from kinescribe import InputError
from kinescribe.performer import Controls, gaits, pose, to_bvh

ORDERS = ["".join(order) for order in permutations("XYZ")]


def all_positions(path):
    take = read_take(path)
    return take.locate(range(len(take.names)), np.arange(len(take.times)))


def chain(joints, rows):
    """A BVH of one chain, from (offset, channel names) pairs."""
    lines = ["HIERARCHY"]
    for number, (offset, channels) in enumerate(joints):
        lines += [f"{'JOINT' if number else 'ROOT'} j{number}", "{", "OFFSET {} {} {}".format(*offset)]
        lines += [f"CHANNELS {len(channels)} {' '.join(channels)}"]
    lines += ["End Site", "{", "OFFSET 1 2 3", "}", *"}" * len(joints)]
    lines += [
        "MOTION",
        f"Frames: {len(rows)}",
        "Frame Time: 0.04",
        *(" ".join(map(str, row)) for row in rows),
    ]
    return "\n".join(lines)


@given(
    layout=st.lists(st.tuples(st.sampled_from(ORDERS), st.integers(0, 3), st.booleans()), min_size=1, max_size=4),
    seed=st.integers(0, 999),
)
def test_any_channels_in_any_order_pose_as_scipy_does(layout, seed, tmp_path_factory):
    random = np.random.default_rng(seed)
    joints, row, expected = [], [], []
    place, facing = np.zeros(3), Rotation.identity()
    for order, rotations, slides in [*layout, ("XYZ", 3, False)]:
        offset, angles = random.uniform(1, 5, 3).round(3), random.uniform(-180, 180, rotations).round(3)
        shift = (offset + random.uniform(0, 1, 3)).round(3) if slides else offset
        channels = [f"{axis}rotation" for axis in order[:rotations]] + [f"{axis}position" for axis in "ZXY"] * slides
        joints.append((offset, channels))
        row += [*angles, *(shift[[2, 0, 1]] if slides else [])]
        place = place + facing.apply(shift)
        expected.append(place)
        for axis, angle in zip(order, angles, strict=False):
            facing = facing * Rotation.from_euler(axis, angle, degrees=True)
    expected.append(place + facing.apply([1, 2, 3]))
    path = tmp_path_factory.getbasetemp() / "chain.bvh"
    path.write_text(chain(joints, [row, row]))
    np.testing.assert_allclose(all_positions(path)[1], expected, atol=1e-3)


def test_position_channels_that_hold_only_the_change_add_to_the_offset(tmp_path):
    slides = ["Xposition", "Yposition", "Zposition"]
    path = tmp_path / "take.bvh"
    path.write_text(chain([((0, 0, 0), slides), ((0, 10, 0), slides)], [[5, 0, 0, 0, 0.5, 0]] * 2))
    np.testing.assert_allclose(all_positions(path)[0, 1], [5, 10.5, 0])


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace("\n", " \n\n"),
        lambda text: text.replace("\n{", " {"),
        lambda text: text.replace(".", ","),
        lambda text: "Take 12, second try\n" + text,
        lambda text: text.replace("JOINT Left", "JOINT Bip01 L "),
        str.lower,
        str.upper,
        str.rstrip,
    ],
)
def test_a_file_saved_another_way_reads_the_same(bvh, resave):
    clean = all_positions(bvh)
    bvh.write_bytes(resave(bvh.read_text()).encode())
    np.testing.assert_array_equal(all_positions(bvh), clean)


@pytest.mark.parametrize(("frame_time", "fps"), [("0.008333", 120), (".0166667", 60), ("0.0333667", 29.97)])
def test_a_rounded_frame_time_gives_the_true_rate(bvh, frame_time, fps):
    bvh.write_text(bvh.read_text().replace("0.0333333", frame_time))
    assert read_take(bvh).fps == pytest.approx(fps, abs=1e-3)


def test_rows_beyond_the_headers_count_are_read_and_noted(bvh, routine):
    bvh.write_text(re.sub(r"Frames: \d+", "Frames: 10", bvh.read_text()))
    take = read_take(bvh)
    assert len(take.times) == len(routine.positions)
    assert "the header says 10 frames" in take.notes[0]


def first_rows(text, count):
    head, rows = text.split("0.0333333\n")
    return head + "0.0333333\n" + "".join(rows.splitlines(keepends=True)[:count])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "is empty"),
        (lambda text: "Shopping list\nmilk\n", "not a BVH file"),
        (lambda text: text[:400], "cut.off"),
        (lambda text: text[: text.index("Frame Time")], "cut off"),
        (lambda text: text[:-40], "cut off in frame"),
        (lambda text: first_rows(text, 50), "cut off: it holds 50 of"),
        (lambda text: re.sub(r"Frames: \d+", "Frames: 1", first_rows(text, 1)), "only one frame"),
        (lambda text: re.sub(r"Frames: \d+", "Frames: 0", first_rows(text, 0)), "no frames"),
        (lambda text: re.sub(r"Frames: \d+", "Frames: 99999999999", text), "limit of 12 hours"),
        (lambda text: text.replace("0.0333333", "0"), "--fps"),
        (lambda text: text.replace("0.0333333\n0.000", "0.0333333\nabc"), "other than a number in frame 1"),
        (lambda text: text.replace("0.0333333\n", "0.0333333\n7 "), "49 values in frame 1 for 48 channels"),
        (lambda text: text.replace("Xrotation", "Wrotation", 1), "unknown channel"),
        (lambda text: "HIERARCHY\nROOT a\n{\n" + "JOINT b\n{\n" * 3000, "limit of 500 joints nested"),
        (lambda text: "HIERARCHY\nROOT a\n{\n" + "JOINT b\n{\n}\n" * 6000, "limit of 5000 joints"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(bvh, spoil, cause):
    bvh.write_text(spoil(bvh.read_text()))
    with pytest.raises(InputError, match=cause) as raised:
        kinescribe.describe(bvh)
    assert str(raised.value).startswith(f"{bvh}: ")
    assert "\n" not in str(raised.value)


SHORT_TAKE = to_bvh(pose(Controls.joined([gaits.walk(np.random.default_rng(0), 0.7)])))
JUNK = [
    "",
    "{",
    "}",
    "nan",
    "inf",
    "1e99",
    "-1",
    "0",
    "JOINT",
    "End",
    "MOTION",
    "CHANNELS",
    "\n",
    "\0",
    "9" * 30,
]


@pytest.mark.filterwarnings("error")
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(edits=st.lists(st.tuples(st.integers(0, 400), st.sampled_from(JUNK)), min_size=1, max_size=3))
def test_damage_raises_only_our_own_errors(edits, tmp_path):
    words = re.findall(r"\S+\s*", SHORT_TAKE)
    for place, junk in edits:
        words[place] = junk + words[place][-1]
    path = tmp_path / "take.bvh"
    path.write_text("".join(words))
    with contextlib.suppress(kinescribe.KinescribeError):
        assert kinescribe.describe(path).cues
