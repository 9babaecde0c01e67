"""A take with its caption, which is what the figures of one take are drawn from."""

from contextlib import nullcontext
from dataclasses import dataclass
from os import PathLike
from typing import Any

from numpy.typing import ArrayLike

from kinescribe.errors import InputError, printable, reading
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.caption_take import caption_body
from kinescribe.motion.clips import Request, sole_body
from kinescribe.motion.kinematics.features import STEPS_PER_SECOND
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.text.caption import Caption

MAX_SECONDS = 60
MAX_WORDS = 80
SHORTER = "choose a shorter stretch with --from and --to (in Python, start= and end=)"


@dataclass(frozen=True)
class Captioned:
    body: Body
    caption: Caption
    start: float = 0
    """The second, in the user's file, of the body's first frame."""

    def __post_init__(self) -> None:
        _check_length(self.body)
        if len(self.caption.words) > MAX_WORDS:
            raise InputError(f"has a caption of over {MAX_WORDS} words, too many to read in a figure; {SHORTER}")

    @property
    def tokens(self) -> list[str]:
        """A label for each row of the attention."""
        return [*map(printable, self.caption.words), "<end>"]

    @property
    def steps(self) -> int:
        return int(self.caption.attention.shape[1])

    def seconds(self, steps: Any) -> Array:
        """The seconds at which those steps begin."""
        return self.start + steps / STEPS_PER_SECOND


def captioned(source: str | PathLike[str] | ArrayLike, *, beam: int = 1, **options: Any) -> Captioned:
    """A take and its best caption, with the options of `kinescribe.caption`."""
    request = Request.of(**options)
    with reading(source) if isinstance(source, str | PathLike) else nullcontext():
        body = sole_body(source, request)
        _check_length(body)
        return Captioned(body, caption_body(body, request.model, beam)[0], round((request.start or 0) * FPS) / FPS)


def _check_length(body: Body) -> None:
    if len(body.positions) > MAX_SECONDS * FPS + 1:
        seconds = len(body.positions) / FPS
        raise InputError(f"has {seconds:.1f} s to draw, and a figure holds {MAX_SECONDS} s; {SHORTER}")
