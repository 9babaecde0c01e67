"""What a command checks before work that is slow, or that can't be done again."""

from collections.abc import Iterable
from pathlib import Path

from kinescribe.corrections import check_keeps_corrections
from kinescribe.files import check_output, check_room


def check_writable(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """As `check_output`, and the file must be one that can be written, and that holds no corrections."""
    check_output(path, filter(None, inputs))
    check_room(path)
    check_keeps_corrections(path)
