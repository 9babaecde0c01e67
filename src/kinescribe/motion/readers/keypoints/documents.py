"""A JSON or JSON Lines file that may hold keypoints. Large parts are decoded one at a time, which saves memory."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.limits import check_json_size
from kinescribe.motion.readers import EXPORT_AGAIN
from kinescribe.storage.text_files import open_text, read_text

NO_KEYPOINTS = "holds no body keypoints; give the JSON of OpenPose, MediaPipe or MoveNet, with a pose for each frame"
_OPENING_CHARACTERS = 2**20
_DECODED_AT_ONCE = 2**16  # bytes
_DESCRIPTION = re.compile(r'"cues"\s*:\s*\[|"format"\s*:\s*\d+\s*,\s*"source"\s*:\s*{')
_KEYPOINTS = re.compile(r'(?:keypoints|landmarks)\w*"\s*:|"people"\s*:\s*\[\s*\]', re.IGNORECASE)
_ROW_OF_POINTS = re.compile(r'"x\d*"\s*:|_x"\s*:|\[\s*"?-?[\d.][-+\d.e]*"?\s*,\s*"?-?\d|"frame', re.IGNORECASE)
_LINE_OF_JSON = re.compile(r"[\[{].*[\]}]\n[\[{]")
_NOT_FINITE = re.compile(r"-?\b(?:NaN|Infinity)\b")  # Python writes them, though JSON has no such numbers
_PARTS = msgspec.json.Decoder(list[msgspec.Raw] | dict[str, msgspec.Raw])


def may_hold_keypoints(path: Path) -> bool:
    """Whether a JSON file's opening looks like keypoints, and not like a description or other JSON."""
    text = _opening(path)
    return not _DESCRIPTION.search(text) and bool(_KEYPOINTS.search(text) or _ROW_OF_POINTS.search(text))


def read_document(path: Path) -> Any:
    """The file's JSON, still undecoded: look into it with `opened`. JSON Lines become a list."""
    text = _opening(path)
    if _DESCRIPTION.search(text):
        raise NotMotionError("is a description, not motion; open it with `kinescribe view`, or name its take")
    names_keypoints = _KEYPOINTS.search(text) is not None
    if len(text) == _OPENING_CHARACTERS:
        if not (names_keypoints or _ROW_OF_POINTS.search(text)):
            raise NotMotionError(NO_KEYPOINTS)
        check_json_size(path.stat().st_size, InputError if names_keypoints else NotMotionError)
        text = read_text(path)
    try:
        return _parsed(_NOT_FINITE.sub("null", text) if "NaN" in text or "Infinity" in text else text)
    except (msgspec.DecodeError, RecursionError) as error:
        kind = InputError if names_keypoints else NotMotionError
        if "truncated" in str(error):
            fix = "delete its last line" if _LINE_OF_JSON.match(text) else EXPORT_AGAIN
            raise kind(f"is cut off; {fix}") from error
        raise kind(f"is not valid JSON ({error}); correct that, or write it with a JSON library") from error


def _opening(path: Path) -> str:
    with open_text(path) as file:
        return file.read(_OPENING_CHARACTERS)


def _parsed(text: str) -> Any:
    try:
        return msgspec.json.decode(text, type=msgspec.Raw)
    except msgspec.DecodeError as error:
        if "trailing characters" not in str(error):
            raise
    return msgspec.json.Decoder(msgspec.Raw).decode_lines(text)


def opened(value: Any) -> Any:
    """The value in Python's types. The members of a large list or object stay to be opened in their turn."""
    if not isinstance(value, msgspec.Raw):
        return value
    try:
        return _PARTS.decode(value) if len(value) > _DECODED_AT_ONCE else msgspec.json.decode(value)
    except (msgspec.DecodeError, RecursionError):  # a long text, or a number beyond any float
        return None


@lru_cache(4096)
def plain(key: str) -> str:
    """A key without case or punctuation, so that pose_world_landmarks and poseWorldLandmarks are the same."""
    return re.sub(r"[\W_]", "", key.lower())


def is_number(value: Any) -> bool:
    return type(value) is float or (type(value) is int and abs(value) < 1e30)
