"""The page as one HTML document, with its scripts, style and data inside."""

import base64
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template

import msgspec
from msgspec.structs import replace

from kinescribe.export.common.text import source_name
from kinescribe.review.opening.opened import Opened
from kinescribe.review.page.state import change_between
from kinescribe.review.playback.bodies import PlayedBodies

_PAGE = Path(__file__).parent
_STYLES = [_PAGE / f"styles/{name}.css" for name in ("base", "player", "panel", "editor", "devices")]
_NEVER_EDITED = ("tracks", "shots", "dialogue")
_THREE = "three.bundle"
_POLICY = (
    "default-src 'none'; script-src 'nonce-{0}' 'strict-dynamic'; style-src 'nonce-{0}'; img-src data:;"
    " media-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'"
)


def document(opened: Opened, picture: object, pieces: Iterable[bytes] = (), **more: object) -> Iterator[bytes]:
    """The page, in parts. `picture` and `more` are data for it. `pieces` are the film, for a page with no server."""
    nonce, description = secrets.token_hex(16), opened.description
    # A page may be passed on, so it holds the source's name and none of its folders.
    source = replace(description.source, path=source_name(description) or "An array")
    data = {
        "fixed": {"source": source}
        | {name: getattr(description, name) for name in _NEVER_EDITED}
        | {"undescribed": description.undescribed or []},
        "change": change_between(None, description),
        "picture": picture,
        "notes": opened.notes,
    }
    body, foot = _read(_PAGE / "index.html").split("<!-- data -->")
    scripts = (file for file in sorted(_PAGE.rglob("*.js")) if isinstance(picture, PlayedBodies) or file.stem != _THREE)
    yield (_head(nonce, _STYLES, scripts) + body).encode()
    yield b'<script type="application/json" id="data">%b</script>\n' % _as_text(data | more)
    for piece in pieces:
        yield b'<script type="text/plain" class="piece">%b</script>\n' % base64.b64encode(piece)
    yield Template(foot).substitute(nonce=nonce).encode()


def page_of(folder: Path, data: object) -> bytes:
    """Another page under the same policy, from a folder's own files, and this page's base style and elements."""
    nonce, scripts = secrets.token_hex(16), [_PAGE / "scripts/common/dom.js", *folder.glob("*.js")]
    body = Template(_read(folder / "index.html")).substitute(nonce=nonce, data=_as_text(data).decode())
    return (_head(nonce, [_STYLES[0], *folder.glob("*.css")], scripts) + body).encode()


def _head(nonce: str, styles: Iterable[Path], scripts: Iterable[Path]) -> str:
    return Template(_read(_PAGE / "head.html")).substitute(
        nonce=nonce,
        policy=_POLICY.format(nonce),
        style="".join(map(_read, styles)),
        modules=_as_text(_modules(scripts)).decode(),
    )


def _modules(files: Iterable[Path]) -> dict[str, dict[str, str]]:
    """An import map, so that the modules import each other by name with no server."""
    sources = {file.stem: base64.b64encode(file.read_bytes()).decode() for file in files}
    return {"imports": {name: f"data:text/javascript;base64,{source}" for name, source in sources.items()}}


def _as_text(data: object) -> bytes:
    """JSON in which no user's text can close the element that holds it."""
    return msgspec.json.encode(data).replace(b"<", rb"\u003c")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
