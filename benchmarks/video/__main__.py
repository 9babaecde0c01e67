"""Print the tables for movement in video. Tune with `--part calibration` only."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.common import print_table
from benchmarks.film.labels import FILMS
from benchmarks.video import angles, errors, films, scores, speed
from benchmarks.video.clips import PARTS, Clip, clips_in
from benchmarks.video.fitting import analysis_of, fitted_weights
from benchmarks.video.movements import movements_in

OTHERS = ("films", "errors", "angles", "speed")


def report(part: str, clips: list[Clip], video: Path, motion: Path, scratch: Path) -> None:
    print(f"\n{part}")
    whole = [clip for clip in clips if clip.is_whole and clip.part == "calibration"]
    if part in PARTS:
        drafts = {clip: movements_in(clip.path) for clip in clips if clip.part == part}
        for clip, cue in scores.unjudged(drafts):
            print(f"Unjudged: {clip.path.name}, {cue.start}-{cue.end} s: {cue.action}, {cue.confidence}")
        print_table(tally.result() for tally in scores.score(drafts))
    elif part == "films":
        print_table(films.score([video / "films" / name for names in FILMS.values() for name in names]))
    elif part == "errors":
        print_table(errors.measure([analysis_of(clip.path) for clip in whole]))
    elif part == "angles":
        print_table(angles.measure(motion, scratch))
    else:
        print_table(speed.measure(clips, scratch))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of video sets")
    parser.add_argument("--motion", type=Path, help="the folder of motion sets; by default `motion`, beside it")
    parser.add_argument("--part", choices=[*PARTS, *OTHERS], nargs="+", default=[*PARTS, *OTHERS])
    parser.add_argument("--fit", action="store_true", help="only print the weights that calibrate confidence")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clips = list(clips_in(options.data, Path(scratch)))
        if options.fit:
            return print(fitted_weights([clip for clip in clips if clip.part == "calibration"]))
        for part in options.part:
            report(part, clips, options.data, options.motion or options.data.with_name("motion"), Path(scratch))


if __name__ == "__main__":
    main()
