"""One caption for a whole take, its runners-up, and the attention behind each word."""

from kinescribe.errors import InputError
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.describe import statements_of
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.kinematics.limits import MAX_BEAM
from kinescribe.motion.measures.posture import is_noise
from kinescribe.motion.model.networks import AnyModel, Model
from kinescribe.motion.text.caption import Caption
from kinescribe.motion.text.captioning.joined import joined_captions
from kinescribe.motion.text.captioning.search import written_captions
from kinescribe.motion.text.statements import Statements, usable_stretches

MAX_SECONDS = 600


def check_beam(beam: int) -> None:
    if not 1 <= beam <= MAX_BEAM:
        raise InputError(f"a beam of {beam} is outside 1 to {MAX_BEAM}; choose another")


def caption_body(body: Body, model: AnyModel, beam: int = 1, said: Statements | None = None) -> list[Caption]:
    """At most `beam` captions, the likeliest first. Pass the body's statements as `said` if they are known."""
    check_beam(beam)
    if len(body.positions) > MAX_SECONDS * FPS:
        raise InputError(f"is over {MAX_SECONDS} s, too long for one caption; choose a stretch of it, or describe it")
    if isinstance(model, Model):
        captions = joined_captions(body, said or statements_of(body, model), beam)
    else:
        captions = written_captions(body.positions, model, beam) if _shows_a_body(body) else []
    if not captions:
        raise InputError("holds only noise or gaps, so there is nothing to caption; choose another take")
    return captions


def _shows_a_body(body: Body) -> bool:
    return any(not is_noise(body.positions[first:stop]).all() for first, stop in usable_stretches(body))
