"""The page as one HTML document, with its scripts, style and data inside."""

import base64
import secrets
from collections.abc import Iterable, Iterator
from importlib.resources import files
from string import Template

import msgspec

from kinescribe.view.opening import Opened
from kinescribe.view.stage import Stage
from kinescribe.view.state import change_between, fixed_part

_PAGE = files(__package__) / "page"
_STYLES = ("base.css", "player.css", "panel.css", "devices.css")
_THREE = "three.bundle"
_POLICY = (
    "default-src 'none'; script-src 'nonce-{0}' 'strict-dynamic'; style-src 'nonce-{0}'; img-src data:;"
    " media-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'"
)


def document(opened: Opened, picture: object, pieces: Iterable[bytes] = (), **more: object) -> Iterator[bytes]:
    """`picture` and `more` are data for the page. `pieces` are a film's, where no server will send them."""
    nonce, description = secrets.token_hex(16), opened.description
    data = {
        "fixed": fixed_part(description),
        "change": change_between(None, description),
        "picture": picture,
        "notes": opened.notes,
    }
    head, foot = _read("index.html").split("<!-- data -->")
    values = {"nonce": nonce, "policy": _POLICY.format(nonce), "style": "".join(map(_read, _STYLES))}
    yield Template(head).substitute(values, modules=_as_text(_modules(isinstance(picture, Stage))).decode()).encode()
    yield b'<script type="application/json" id="data">%b</script>\n' % _as_text(data | more)
    for piece in pieces:
        yield b'<script type="text/plain" class="piece">%b</script>\n' % base64.b64encode(piece)
    yield Template(foot).substitute(values).encode()


def _modules(with_three: bool) -> dict[str, dict[str, str]]:
    """An import map, so that the modules import each other by name with no server."""
    sources = {file.name.removesuffix(".js"): file for file in _PAGE.iterdir() if file.name.endswith(".js")}
    return {
        "imports": {
            name: f"data:text/javascript;base64,{base64.b64encode(file.read_bytes()).decode()}"
            for name, file in sources.items()
            if with_three or name != _THREE
        }
    }


def _as_text(data: object) -> bytes:
    """JSON in which no user's text can close the element that holds it."""
    return msgspec.json.encode(data).replace(b"<", rb"\u003c")


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")
