"""Speed, as a ratio to a peer that is measured in the same run.

`motion.py`, `library.py` and `film.py` each have

    MEASURES: dict[str, Callable[[Path, Path], Iterable[Row]]]
    PACKAGES: tuple[str, ...]

A key of `MEASURES` is a name for `--only`. Its function is given the data folder (`--video` for film, and otherwise
`--data`) and a scratch folder that all of that module's measures share. It prepares its input, times commands with
`timing.race`, and yields one `table.Row` or several. `PACKAGES` are the distributions whose versions are recorded.
"""
