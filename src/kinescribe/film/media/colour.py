"""A decoded frame in RGB, whichever colour matrix it was coded with."""

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from kinescribe.film.media.boxes import Picture

# The numbers are those of ITU-T H.273.
_KNOWN_TO_SCALER = (0, 1, 2, 4, 5, 6, 7, 9)
_YCGCO = 8
_FROM_YCGCO = np.array([[1, 1, 1], [-1, 1, -1], [1, 0, -1]], np.float32)


def in_rgb(frame: av.VideoFrame, scaler: VideoReformatter, width: int, height: int) -> Picture:
    """Scale and convert a frame. Rare matrices, mostly for HDR, are read as BT.709, which shifts the hues a little."""
    matrix = None if frame.colorspace in _KNOWN_TO_SCALER else Colorspace.ITU709
    is_ycgco = frame.colorspace == _YCGCO and not frame.format.is_rgb
    scaled = scaler.reformat(
        frame,
        width,
        height,
        "yuv444p" if is_ycgco else "rgb24",
        src_colorspace=matrix,
        dst_colorspace=matrix,
        dst_color_range=ColorRange.JPEG if is_ycgco else None,
        interpolation="AREA",
        threads=1,
    ).to_ndarray()
    if is_ycgco:
        scaled = ((scaled.transpose(1, 2, 0) - np.array([0, 128, 128], np.float32)) @ _FROM_YCGCO).clip(0, 255)
    return np.asarray(scaled, np.uint8)
