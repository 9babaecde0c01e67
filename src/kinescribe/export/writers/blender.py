"""A script that adds markers in Blender."""

from collections.abc import Sequence
from importlib.resources import files

from kinescribe.description import Description
from kinescribe.export.common.options import Options
from kinescribe.export.common.text import one_line, source_name, worded_cues
from kinescribe.export.common.times import rate_of, seen, span_of


def to_blender(description: Description, _: Options, others: Sequence[Description] = ()) -> str:
    """The marker script, with a call for each clip. Users' text enters it only as literals, through `ascii`."""
    script = files(__package__).joinpath("blender_script.py").read_text(encoding="utf-8")
    return script + "".join(_call(one, bool(others)) for one in (description, *others))


def _call(description: Description, is_one_of_several: bool) -> str:
    source = description.source
    worded = sorted(worded_cues(description), key=seen)
    take = {
        "name": one_line(source_name(description)),
        "clip": source.clip and one_line(source.clip),
        "digest": source.sha256[:16],
        "is_film": source.kind == "film",
        "seconds": span_of(0, source.duration, "the source")[1] / 1000,
        "fps": float(rate_of(description)),
        "stretch": tuple(time / 1000 for time in span_of(*source.stretch, "the stretch")) if source.stretch else None,
        "corrected": [seen(cue)[0] / 1000 for cue in worded if cue.edited],
        "is_one_of_several": is_one_of_several,
    }
    cues = [(seen(cue)[0] / 1000, one_line(cue.text)) for cue in worded]
    lines = "".join(f"    {cue!a},\n" for cue in cues)
    return f"\n\nCUES = [\n{lines}]\n\nadd_markers(CUES, Take(**{take!a}))\n"
