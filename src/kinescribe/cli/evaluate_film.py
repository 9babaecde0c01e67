"""`kinescribe evaluate film`, which scores the film models on films with scripts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer
from typer import Option

from kinescribe.cli.common.arguments import input_argument
from kinescribe.cli.common.failure import note
from kinescribe.cli.common.options import Cast, Models
from kinescribe.cli.common.progress import progress_bar
from kinescribe.errors import printable
from kinescribe.extras import require

if TYPE_CHECKING:
    from kinescribe.scoring.film.evaluation import FilmEvaluation

_HEADINGS = {
    "grounding": "Ground",
    "co_reference": "+Co-ref",
    "word": "+Word",
    "bleu_4": "BLEU-4",
    "meteor": "METEOR",
    "rouge_l": "ROUGE-L",
    "cider": "CIDEr",
}


def film(
    data: Annotated[Path, input_argument("A folder of films with scripts, or MPII-MD or LSMDC.")],
    model: Annotated[
        list[Path] | None, Option(help="A model that `train film` wrote, in place of the bundled one. Repeatable.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the scores as one line of JSON.")] = False,
    cast: Cast = None,
    models: Models = None,
) -> None:
    """Score tracks, linking, grounding, co-reference and sentences, beside the baselines."""
    require("scoring films", "film", "ground")
    from kinescribe.scoring.film.evaluation import evaluate_films

    with progress_bar() as progress:
        evaluation = evaluate_films(data, model or [], cast, models, progress)
    for line in evaluation.notes:
        note(line)
    typer.echo(msgspec.json.encode(evaluation).decode() if as_json else _report(evaluation))


def _report(evaluation: "FilmEvaluation") -> str:
    lines = [f"{evaluation.sentences} sentences; the truth is from the {evaluation.truth}"]
    lines += [f"{name.replace('_', ' ')}: {value:.3f}" for name, value in evaluation.tracking.items()]
    width = max(len(row.system) for row in evaluation.rows)
    lines += ["", f"{'':{width}}  Previous " + "".join(f"{heading:>9}" for heading in _HEADINGS.values())]
    for row in evaluation.rows:
        cells = "".join(f"{row.scores[name]:9.3f}" for name in _HEADINGS if name in row.scores)
        lines.append(f"{printable(row.system):{width}}  {row.previous:9}{cells}")
    return "\n".join(lines)
