"""Print the table for what a film's draft says. Tune with `--part calibration` only."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.common import print_table
from benchmarks.film.tally import Tally
from benchmarks.story import verdicts
from benchmarks.story.actions import is_named
from benchmarks.story.captions import Captioned, captioned_in
from benchmarks.story.drafts import draft_of, films_in, perceivers
from benchmarks.story.fitting import fitted_weights
from benchmarks.video.clips import Clip, clips_in


def report(films: list[Path], captioned: list[Captioned], clips: list[Clip], is_test: bool) -> None:
    asked = perceivers()
    drafts = {path: draft_of(path, asked) for path in [*films, *(clip.path for clip in captioned)]}
    told = {clip: any(clip.is_told_by(cue.text) for cue in drafts[clip.path].cues) for clip in captioned if clip.agreed}
    tallies = [
        Tally("Captioned clips that get the agreed action", list(told.values()), 0.7),
        Tally("The same, where that isn't talking", [hit for clip, hit in told.items() if "talk" not in clip.agreed]),
        Tally(
            "Labelled clips whose action is named", [is_named(clip, draft_of(clip.path, asked)) for clip in clips], 0.7
        ),
    ]
    judged = [*verdicts.sentences(drafts), verdicts.places(drafts)] if is_test else []
    print_table([*(tally.result() for tally in tallies), *judged])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of video sets")
    parser.add_argument("--part", choices=["calibration", "test"], default="test")
    parser.add_argument("--fit", action="store_true", help="only print the weights that calibrate confidence")
    options = parser.parse_args()
    part = "calibration" if options.fit else options.part
    with tempfile.TemporaryDirectory() as scratch:
        films, captioned = films_in(options.data, part), [one for one in captioned_in(options.data) if one.part == part]
        clips = [clip for clip in clips_in(options.data, Path(scratch)) if clip.part == part]
        if options.fit:
            return print(fitted_weights([*films, *(one.path for one in (*captioned, *clips))]))
        report(films, captioned, clips, part == "test")


if __name__ == "__main__":
    main()
