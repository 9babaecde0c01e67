"""Films beside PySceneDetect, beside decoding alone, and beside the time that they play."""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import av

from benchmarks.film.labels import subtitles_of
from benchmarks.film.shots import EVERY_KIND, f1, labelled_transitions
from benchmarks.speed.table import Row, faster, times
from benchmarks.speed.timing import Timing, duration, kinescribe, python, race, run

PACKAGES = ("onnxruntime", "av", "opencv-python-headless", "scenedetect-headless")

_LONG_MINUTES = float(os.environ.get("FILM_MINUTES", 15))
_CUES_BEFORE = {
    ("star_trek_angel_one.webm",): 11,
    ("tears_of_steel_opening.mp4",): 17,
    ("tears_of_steel_battle.webm",): 13,
    ("mary_poppins.mp4", "friends.mp4", "hamilton_white_house.mp4", "chaplin.mp4", "his_girl_friday.mp4"): 19,
}
"""In release 0.4, which took about three times a film's length."""
# Each prints, for each film, the first frame of every shot but the first.
_OUR_SHOTS = """
import pathlib, sys
from kinescribe.film.frames import Film
from kinescribe.film.shots import first_frames
for path in sys.argv[1:]:
    print(first_frames(Film(pathlib.Path(path)).frames()))
"""
_THEIR_SHOTS = """
import sys, scenedetect
for path in sys.argv[1:]:
    print([start.frame_num for start, _ in scenedetect.detect(path, scenedetect.AdaptiveDetector())[1:]])
"""
_DECODE = """
import sys, av
for path in sys.argv[1:]:
    film = av.open(path)
    film.streams.video[0].thread_type = "AUTO"
    print(sum(1 for _ in film.decode(video=0)))
"""


def _afresh(scratch: Path, *arguments: object) -> Callable[[], Timing]:
    """With nothing of the film in the cache."""
    return lambda: run(["env", f"KINESCRIBE_CACHE={tempfile.mkdtemp(dir=scratch)}", *kinescribe(*arguments, "--json")])


def _length(timing: Timing) -> float:
    return json.loads(timing.output)["source"]["duration"]


def shots(data: Path, scratch: Path) -> Iterator[Row]:
    rows = labelled_transitions(data / "shots")
    names = sorted({row["video"] for row in rows})
    paths = [data / "shots" / name for name in names]
    ours, peer, decoding = race(*(python(code, *paths) for code in (_OUR_SHOTS, _THEIR_SHOTS, _DECODE)))
    our_f1, their_f1 = (
        f1(rows, dict(zip(names, map(json.loads, one.output.splitlines()), strict=True)), EVERY_KIND)[0]
        for one in (ours, peer)
    )
    ratio = peer.seconds / ours.seconds
    yield Row(
        "Find the shots of three broadcast clips",
        f"{ours}, F1 {our_f1:.2f}",
        f"PySceneDetect, adaptive: {peer}, F1 {their_f1:.2f}; decoding alone: {duration(decoding.seconds)}",
        faster(ratio),
        f"{faster(1.5)}, F1 no lower",
        ratio >= 1.5 and our_f1 >= their_f1,
    )


def track(data: Path, scratch: Path) -> Iterator[Row]:
    for name in ("star_trek_angel_one.webm", "tears_of_steel_battle.webm", "mary_poppins.mp4"):
        film = data / "films" / name
        ours, decoding = race(_afresh(scratch, "track", film), python(_DECODE, film), repeats=1)
        share = ours.seconds / _length(ours)
        ratio = f"{times(share)} its length; {times(ours.seconds / decoding.seconds)} decoding"
        work, target = f"`track` {film.stem} ({_length(ours):.0f} s)", f"{times(0.5)} its length"
        yield Row(work, ours, f"Decoding alone: {decoding}", ratio, target, share <= 0.5)


def describe(data: Path, scratch: Path) -> Iterator[Row]:
    def described(name: str) -> Timing:
        subtitles = subtitles_of(film := data / "films" / name)
        return _afresh(scratch, "describe", film, *(["--subtitles", subtitles] if subtitles else []))()

    described("chaplin.mp4")  # the first run after an install converts the models
    for names, before in _CUES_BEFORE.items():
        runs = list(map(described, names))
        seconds, length = sum(one.seconds for one in runs), sum(map(_length, runs))
        cues = sum(len(json.loads(one.output)["cues"]) for one in runs)
        ours = Timing(seconds, sum(one.processor_seconds for one in runs), max(one.peak_bytes for one in runs), "")
        what = f"{len(names)} short clips, one by one" if names[1:] else Path(names[0]).stem
        yield Row(
            f"`describe` {what} ({length:.0f} s)",
            f"{ours}, {cues} cues",
            f"Release 0.4: {before} cues",
            f"{times(seconds / length)} its length",
            f"{times(1)}, no fewer cues",
            seconds <= length and cues >= before,
        )


def long_film(data: Path, scratch: Path) -> Iterator[Row]:
    source = data / "films" / "tears_of_steel_battle.webm"
    films = [_looped(source, scratch / f"{part}.mkv", 60 * _LONG_MINUTES / part) for part in (1, 10)]
    long, short = race(*(_afresh(scratch, "track", film) for film in films), repeats=1, warm_up=False)
    ratio = long.seconds / short.seconds
    yield Row(
        f"`track` a film of {_length(long) / 60:.0f} minutes",
        long,
        f"Its first {duration(_length(short))}: {short}",
        times(ratio),
        f"{times(11)}, in under 2 GB",
        ratio <= 11 and long.peak_bytes < 2e9,
    )


def _looped(source: Path, path: Path, seconds: float) -> Path:
    """The picture over and over, copied and not encoded again. Its frames must be stored in the order shown."""
    with av.open(path, "w") as looped:
        for lap in count():
            with av.open(source) as film:
                stream = looped.streams[0] if lap else looped.add_stream_from_template(film.streams.video[0])
                for packet in (packet for packet in film.demux(video=0) if packet.size):
                    packet.pts = packet.dts = packet.pts + round(lap * film.duration / av.time_base / packet.time_base)
                    if packet.pts * packet.time_base >= seconds:
                        return path
                    packet.stream = stream
                    looped.mux(packet)


MEASURES = {"shots": shots, "track": track, "describe-film": describe, "long-film": long_film}
