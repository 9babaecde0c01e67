"""Cutting frames out of a BVH file."""

import numpy as np
import pytest
from takes import read_take

from kinescribe.motion.readers.skeletons.bvh import excerpt


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32"])
def test_an_excerpt_keeps_its_files_encoding(bvh, encoding):
    text = bvh.read_text().replace("Hips", "Hüfte").replace("\n", "\r\n")
    bvh.write_bytes(text.encode(encoding))
    (cut := bvh.with_stem("cut")).write_bytes(excerpt(bvh, 40, 59))
    assert cut.read_bytes().startswith(text[: text.index("Frames")].encode(encoding))
    np.testing.assert_array_equal(
        read_take(cut).locate(range(9), np.arange(20)), read_take(bvh).locate(range(9), np.arange(40, 60))
    )
