"""`find`, which searches an index by words or by an example."""

import os
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from kinescribe.errors import InputError
from kinescribe.library import DEFAULT_DB, store
from kinescribe.library.overrides import without_outdated
from kinescribe.library.records import Found
from kinescribe.library.search.scope import Scope
from kinescribe.library.tags import Tags
from kinescribe.motion.model.bundled import EARLIER, fingerprint
from kinescribe.storage.files import check_output, make_folder


def find(
    query: str | None = None,
    db: str | PathLike[str] = DEFAULT_DB,
    *,
    like: str | PathLike[str] | None = None,
    limit: int = 10,
    cut: str | PathLike[str] | None = None,
    movement: bool = False,
    **example: Any,
) -> Found:
    """The spans that `query` describes, or that move like the motion file `like`, best first.

    `example` holds the options of `describe` for reading `like`. `cut` is a folder to save the spans in.
    With `movement`, names and tags are left out of the search.
    """
    if (query is None) == (like is None) or limit < 1:
        raise InputError("give either a query or an example (like=), and a limit of 1 or more")
    if cut is not None:
        check_output(Path(cut))
    with store.opened(Path(db), writing=False) as connection:
        scope = Scope(connection, Tags.beside(Path(db)))
        if like is None:
            if given := [name for name, value in example.items() if value is not None]:
                raise InputError(f"{given[0]} applies only to an example; leave it out")
            from kinescribe.library.search.ranking import Ranking

            found = Ranking(scope, query or "", movement).best(limit)
        else:
            from kinescribe.library.search import similar
            from kinescribe.motion.clips import Request

            models = [example["model"]] if example.get("model") else [None, *EARLIER]
            example.pop("model", None)
            requests = {fingerprint(one): partial(Request.of, model=one, only_one=True, **example) for one in models}
            found = similar.like(scope, Path(like), requests, limit)
        found = without_outdated(connection, found)
        if connection.execute("SELECT 1 FROM traces WHERE NOT EXISTS (SELECT 1 FROM gists)").fetchone():
            found.notes.append("an earlier release made this index; index its folders again, to search by meaning too")
        if missing := sum(not os.path.exists(match.path) for match in found):
            found.notes.append(f"{missing} of these are no longer there; index the folder above them again")
        if cut is not None and found:
            from kinescribe.library.search.cutting import cut_all

            make_folder(Path(cut))
            found.notes += cut_all(connection, found, Path(cut))
    return found
