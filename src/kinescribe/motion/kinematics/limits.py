"""Limits on the size of motion files, all well above real use, and the checks that enforce them."""

from kinescribe.errors import InputError

MAX_GIGABYTES = 4
MAX_JSON_MEGABYTES = 500
MAX_JOINTS = 5000
MAX_NESTING = 500
MAX_CLIPS = 2000
MAX_PERFORMERS = 100
MAX_HOURS = 12
MAX_FRAMES = 12_000_000
MIN_FPS, MAX_FPS = 1, 10_000
MAX_BEAM = 100


def check_size(size: int) -> None:
    if size > MAX_GIGABYTES * 2**30:
        raise InputError(f"holds more than the limit of {MAX_GIGABYTES} GB; split it into shorter takes")


def check_json_size(size: int, error: type[InputError] = InputError) -> None:
    if size > MAX_JSON_MEGABYTES * 2**20:
        raise error(f"is JSON of more than the limit of {MAX_JSON_MEGABYTES} MB; split it, or save the points as .npy")


def check_rate(fps: float) -> None:
    if not MIN_FPS <= fps <= MAX_FPS:
        raise InputError(f"{fps:g} frames a second is outside {MIN_FPS} to {MAX_FPS}; give the real rate with --fps")


def check_length(frames: float, fps: float) -> None:
    if frames < 2:
        held = "only one frame" if frames == 1 else "no frames"
        raise InputError(f"holds {held}, so there is no motion to describe; export the whole animation")
    if not frames / fps <= MAX_HOURS * 3600:
        raise InputError(f"is longer than the limit of {MAX_HOURS} hours; split it into shorter takes")
    check_count(frames, MAX_FRAMES, "frames", "split it into shorter takes")


def check_joint_count(joints: int) -> None:
    check_count(joints, MAX_JOINTS, "joints", "export the body's joints alone")


def check_nesting(depth: int) -> None:
    check_count(depth, MAX_NESTING, "joints nested in each other", "export the body's joints alone")


def check_count(count: float, limit: int, what: str, fix: str = "split it into several files") -> None:
    if count > limit:
        raise InputError(f"has more than the limit of {limit} {what}; {fix}")
