"""Controls one prefix of a running server."""

from __future__ import annotations

import hashlib
import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any, cast
from urllib.parse import quote, urlsplit

from .shapes import Call, Reply, Request, ServerInfo, Status

LONGEST_NAME = 200
TIMEOUT_SECONDS = 30


class WireproofError(Exception):
    """The server refused what it was asked, or couldn't be started or reached."""


class Wireproof:
    """A queue and a journal, and the URLs that lead to them.

    >>> wireproof.queue({"error": {"status": 503}}, {"text": "Paris"})
    >>> ask_my_app("What is the capital of France?")
    >>> assert [request["status"] for request in wireproof.requests()] == [503, 200]
    """

    host: str
    """The base URL for an SDK of the first package."""
    hosts: dict[str, str]
    """The base URL for each package."""
    env: dict[str, str]
    """The variables that point SDKs at those URLs."""

    def __init__(self, server: ServerInfo, name: str | None = None) -> None:
        origin = server["origin"]
        self._base = origin if name is None else f"{origin}/_test/{_segment(name)}"

        def prefixed(value: str) -> str:
            return self._base + value[len(origin) :] if value.startswith(origin) else value

        self.host = prefixed(server["host"])
        self.hosts = {package: prefixed(url) for package, url in server["hosts"].items()}
        self.env = {variable: prefixed(value) for variable, value in server["env"].items()}

    def __repr__(self) -> str:
        return f"<Wireproof {self._base}>"

    def queue(self, *replies: Reply, package: str | None = None) -> None:
        """Queues replies that each answer one request: to any package, or only to the one named."""
        __tracebackhide__ = True
        if package is not None and package not in self.hosts:
            served = ", ".join(self.hosts)
            raise WireproofError(f"{package!r} isn't served: name one of {served}, or add it to the server's arguments")
        control("POST", self._base if package is None else self.hosts[package], "queue", replies)

    def requests(self) -> list[Request]:
        """The requests so far, oldest first."""
        return cast("list[Request]", control("GET", self._base, "requests")["requests"])

    def calls(self) -> list[Call]:
        """What a provider would read in each request that makes a call."""
        return [call for request in self.requests() if (call := request.get("call"))]

    def status(self) -> Status:
        """The requests that went wrong, and the replies that still wait."""
        return cast(Status, control("GET", self._base, "status"))

    def reset(self) -> None:
        """Forgets the queue, the journal and the place among the recordings."""
        control("POST", self._base, "reset")


def control(method: str, base: str, action: str, body: object = None) -> Any:
    """Sends a control request. Unlike urllib, http.client takes no notice of proxy variables."""
    __tracebackhide__ = True
    url = urlsplit(f"{base.rstrip('/')}/_wireproof/{action}")
    content = None if body is None else json.dumps(body).encode()
    try:
        with closing(HTTPConnection(url.netloc, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request(method, url.path, content, {"content-type": "application/json"})
            response = connection.getresponse()
            text = response.read()
        answer = json.loads(text) if text else None
        if response.status < 300:
            return answer
        message = cast(Any, answer)["error"]["message"]
    except (OSError, HTTPException, ValueError, LookupError, TypeError) as error:
        message = f"no wireproof server answers at {base} ({error}): check that it is still running"
    raise WireproofError(message)


def _segment(name: str) -> str:
    """A test's name as one segment of a path. A parameter can make a name longer than a client's URL may be."""
    encoded = name.encode(errors="backslashreplace")
    if len(name) > LONGEST_NAME:
        return _segment(name[: LONGEST_NAME - 20]) + "-" + hashlib.sha256(encoded).hexdigest()[:16]
    return quote(encoded, safe="")
