"""Asking an OpenAI-compatible server, with patience for its passing faults and one clear line for the rest."""

import ipaddress
import os
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx
import msgspec

from kinescribe.errors import KinescribeError, printable

KEY = "KINESCRIBE_WORDING_KEY"
TIMEOUT = 300.0
"""Seconds for one answer. A large model on a processor takes minutes."""
WAITS = (1.0, 2.0, 4.0, 8.0, 16.0, 30.0)
"""Seconds before each new try, unless the server says how long."""
_LONGEST_WAIT, _MOST_TIMEOUTS, _MOST_BYTES = 120.0, 3, 1_000_000
_PASSING = (408, 409, 425, 429, 500, 502, 503, 504, 529)
_AGAIN = "run this again, which goes on from the answers so far"


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class Server:
    def __init__(self, url: str, model: str) -> None:
        example = "such as http://localhost:8080/v1"
        try:
            parts = urlsplit(url.strip())
            is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and httpx.URL(url.strip())
        except (ValueError, httpx.InvalidURL):
            is_web = False
        if not is_web:
            raise KinescribeError(f"--wording is not a web address; give the server's, {example}")
        if "@" in parts.netloc:
            raise KinescribeError(f"--wording holds a password; take it out, and put the key in {KEY}")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.url = parts._replace(path=f"{path}/chat/completions", fragment="").geturl()
        self.host, self.model, self._key = parts.netloc, model, os.environ.get(KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise KinescribeError(f"{KEY} holds characters that no key has; copy it again")
        self._is_local, self._is_plain = _is_loopback(parts.hostname or ""), False

    def answer(self, messages: list[dict[str, Any]], extras: dict[str, Any]) -> str:
        """The reply's text, or nothing if it has none. `extras` are settings that not every server takes."""
        request = {"model": self.model, "messages": messages}
        status, body = self._posted(request if self._is_plain else request | extras)
        if status in (400, 422) and not self._is_plain:
            self._is_plain = True
            status, body = self._posted(request)
        if status != 200:
            raise self._refusal(status, body)
        with suppress(msgspec.DecodeError, IndexError, UnicodeError):
            return msgspec.json.decode(body, type=_Completion).choices[0].message.content or ""
        return ""

    def _posted(self, request: dict[str, Any]) -> tuple[int, bytes]:
        headers, timeouts = {"Authorization": f"Bearer {self._key}"} if self._key else {}, 0
        # Frames go only where they were sent: no redirect is followed, and no proxy leads to this machine.
        with httpx.Client(timeout=httpx.Timeout(TIMEOUT, connect=10), trust_env=not self._is_local) as client:
            for tries, wait in enumerate([*WAITS, 0], 1):
                try:
                    with client.stream("POST", self.url, json=request, headers=headers) as response:
                        body = _bounded(response)
                    if response.status_code not in _PASSING:
                        return response.status_code, body
                    asked = response.headers.get("retry-after", "")
                    fault = f"answers {response.status_code} ({self._quoted(body)})"
                    wait = min(float(asked), _LONGEST_WAIT) if asked.isdecimal() and wait else wait
                except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                    fault = "can't be reached"
                    if tries > 2:
                        raise KinescribeError(f"{self.host} {fault}; check that it is running, and {_AGAIN}") from error
                except httpx.TimeoutException:
                    fault, timeouts = f"gives no answer in {TIMEOUT:.0f} s", timeouts + 1
                except httpx.HTTPError as error:
                    fault = f"breaks off ({type(error).__name__})"
                if timeouts == _MOST_TIMEOUTS:
                    break
                time.sleep(wait)
        raise KinescribeError(f"{self.host} {fault}, after {tries} tries; {_AGAIN}")

    def _refusal(self, status: int, body: bytes) -> KinescribeError:
        if status in (401, 403):
            fix = f"{'check' if self._key else 'put'} its key in {KEY}"
        elif 300 <= status < 400:
            fix = "give --wording the address that it leads to"
        else:
            fix = f"check --wording, and that {self.model!r} is a model of its that takes pictures"
        return KinescribeError(f"{self.host} answers {status} ({self._quoted(body)}); {fix}")

    def _quoted(self, body: bytes) -> str:
        text = " ".join(body.decode(errors="replace").split())
        return printable(text.replace(self._key, "...") if self._key else text)[:160] or "no reason"


def _bounded(response: httpx.Response) -> bytes:
    body, deadline = b"", time.monotonic() + TIMEOUT
    for part in response.iter_bytes():
        if len(body := body + part) > _MOST_BYTES:
            break
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("the answer only trickles")
    return body


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
