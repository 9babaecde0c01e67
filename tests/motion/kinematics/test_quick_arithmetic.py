"""What was written for speed gives what the libraries give."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from kinescribe.motion.kinematics import filters
from kinescribe.motion.kinematics.quantiles import median, quantile
from kinescribe.motion.readers.skeletons.decimals import decimal_rows
from kinescribe.motion.recognise.viterbi import best_path

DECIMALS = st.from_regex(r"-?([0-9]{1,7}\.?|[0-9]{0,7}\.[0-9]{1,8})", fullmatch=True)
WORDS = st.text("0123456789.-+eE,_/:#\0\x0cé", min_size=1, max_size=19) | st.sampled_from(["nan", "-inf", "1e-05"])


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def loaded(text):
    return np.loadtxt(text.split("\n"), np.float32, comments=None, ndmin=2)


@given(st.lists(st.lists(DECIMALS, min_size=3, max_size=3), min_size=1), st.sampled_from([" ", "\t", "  "]))
def test_decimals_are_read_to_the_same_bits(rows, space):
    text = "\n \n".join(space + space.join(row) for row in rows)
    assert decimal_rows(text, 3).tobytes() == loaded(text).tobytes()


@given(st.lists(WORDS | DECIMALS, min_size=20, max_size=20))
def test_any_other_word_is_read_alike_or_left_to_the_full_parser(words):
    for word in words:
        text = f"1 2 3\n4 {word} 6"
        if (values := decimal_rows(text, 3)) is not None:
            np.testing.assert_allclose(values, loaded(text), rtol=2e-7)


def test_numbers_as_python_prints_them_take_the_quick_way():
    text = "\n".join(" ".join(map(repr, row)) for row in (noise(500, 4) * [1e-13, 1e-3, 1, 1e5]).tolist())
    np.testing.assert_array_max_ulp(decimal_rows(text, 4), loaded(text), 1)


@pytest.mark.parametrize("word", ["1e-05", "+2", "nan", "12345678.5", "0.123456789", "-1.5E3"])
def test_a_few_unusual_numbers_keep_a_block_on_the_quick_way(word):
    text = f"1 2 3\n4 {word} 6"
    assert decimal_rows(text, 3).tobytes() == loaded(text).tobytes()


@pytest.mark.parametrize(
    "row",
    [
        "4 5",
        "4 5 6 7",
        "4 - 6",
        "4 . 6",
        "4 5.5.5 6",
        "4 5-5 6",
        "4\x005 6",
        "4 5\n6",
        "4 5e 6",
        "4 e5 6",
        "4 5e1e1 6",
        "4 5e1.5 6",
        "4 5e+-1 6",
    ],
)
def test_a_damaged_row_is_never_read(row):
    assert decimal_rows(f"1 2 3\n{row}\n7 8 9", 3) is None


@pytest.mark.parametrize("shape", [(1,), (2, 3), (40, 2, 3), (7000, 13, 3)])
@pytest.mark.parametrize("deviation", [0.1, 0.75, 15])
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_gaussian_is_scipys_and_keeps_a_lost_column_to_itself(shape, deviation, order):
    values = np.array(noise(*shape), order=order)
    values[..., 1:2] = np.nan
    expected = ndimage.gaussian_filter1d(values, deviation, axis=0, mode="nearest", truncate=3)
    np.testing.assert_allclose(filters.gaussian(values, deviation), expected, atol=1e-12)


@pytest.mark.parametrize("frames", [1, 2, 3, 30, 500])
def test_the_other_filters_are_scipys(frames):
    values = noise(frames, 3)
    np.testing.assert_allclose(filters.moving_mean(values, 240), ndimage.uniform_filter1d(values, 240, 0), atol=1e-12)
    np.testing.assert_array_equal(filters.median_of_five(values), ndimage.median_filter(values, (5, 1), mode="mirror"))
    np.testing.assert_array_equal(filters.top_hat(values[:, 0], 45), ndimage.white_tophat(values[:, 0], 45))


@pytest.mark.parametrize("frames", [1, 2, 7, 48])
def test_quantiles_are_numpys(frames):
    values = noise(frames, 3)
    values[0, 1] = np.nan
    np.testing.assert_array_equal(median(values), np.median(values, axis=0))
    np.testing.assert_allclose(quantile(values, 0.1), np.quantile(values, 0.1, axis=0))


@pytest.mark.parametrize("steps", [1, 2, 17, 3000])
@pytest.mark.parametrize("clarity", [0.01, 2])  # faint scores are slow to forget where they began
@pytest.mark.parametrize("kinds", [[2, 0, 1, 2, 1, 0], [2, 2, 0]])
def test_the_best_path_is_that_of_the_plain_recursion(steps, clarity, kinds):
    scores, table = clarity * noise(steps, len(kinds)), np.array([[3, 3, 3], [3, 1, 5.5], [3, 5.5, 5.5]])
    costs = table[kinds][:, kinds] * (1 - np.eye(len(kinds)))
    best = scores[0]
    for row in scores[1:]:
        best = (best - costs).max(axis=1) + row
    path = best_path(scores, np.array(kinds), table)
    assert scores[range(steps), path].sum() - costs[path[:-1], path[1:]].sum() == pytest.approx(best.max())
