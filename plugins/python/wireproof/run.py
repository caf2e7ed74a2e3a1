"""Ties one server to one pytest process, and turns what the server saw into failures."""

from __future__ import annotations

import os
from contextlib import contextmanager, suppress
from typing import Any, Generator, Iterator

import pytest

from .client import Wireproof, WireproofError, control
from .selection import Selection
from .server import Server
from .shapes import ServerInfo

REQUESTS_SHOWN = 20
NO_REQUESTS = (
    "No request reached this test's URLs. A client that was made before the test began has other URLs: "
    "make it inside the test, or use the `wireproof_shared` fixture."
)


class Run:
    def __init__(self, config: pytest.Config, arguments: list[str]) -> None:
        self._server: Server | None = None
        self._in_use: list[Wireproof] = []
        self._failure: str | None = None
        self._notes: list[str] = []
        self._has_recordings = any(argument.startswith(("--record", "--replay")) for argument in arguments)

        # xdist's workers inherit the variable from the controller, and so share its server.
        outer = os.environ.get("WIREPROOF_HOST")
        if outer:
            self.info = _join(outer)
            self._header = f"wireproof: the server at WIREPROOF_HOST, {self.info['origin']}"
        else:
            self._server = Server(arguments, config.rootpath)
            self.info = self._server.info
            self._header = f"wireproof: serve {' '.join(arguments)}"
        config.add_cleanup(self._abandon)

        # A process runs one test at a time, so its tests can take turns with one prefix.
        self.shared = Wireproof(self.info, os.environ.get("PYTEST_XDIST_WORKER"))
        environment = pytest.MonkeyPatch()
        config.add_cleanup(environment.undo)
        for name, value in {**self.info["guard"], **self.shared.env}.items():
            environment.setenv(name, value)
        for name in self.info["unset"]:
            environment.delenv(name, raising=False)

        self._selection = Selection(config)
        config.pluginmanager.register(self._selection)

    @contextmanager
    def lend(self, prefix: Wireproof) -> Iterator[Wireproof]:
        """Gives a prefix to the running test, with nothing left of an earlier test or attempt."""
        prefix.reset()
        self._in_use.append(prefix)
        try:
            yield prefix
        finally:
            self._in_use.remove(prefix)
            # Unused replies were this test's matter. Read and reset, they don't fail the run as well.
            prefix.status()
            prefix.reset()

    def pytest_report_header(self) -> str:
        return self._header

    # Last, so this runs after the test's body, and only if that passed.
    @pytest.hookimpl(trylast=True)
    def pytest_runtest_call(self) -> None:
        problems = [problem for prefix in self._in_use for problem in _problems(prefix, unused=self.info["strict"])]
        if problems:
            pytest.fail("\n".join(f"wireproof: {problem}" for problem in problems), pytrace=False)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed:
            # A server that has gone mustn't hide the test's own failure.
            with suppress(WireproofError):
                for prefix in self._in_use:
                    report.sections.append(("wireproof", self._describe(prefix, str(report.longrepr))))

    def _describe(self, prefix: Wireproof, failure: str) -> str:
        requests = prefix.requests()
        lines = [
            f"{request['method']} {request['path']} -> {request['status']} ({request['answered_by'] or 'no reply'})"
            for request in requests[-REQUESTS_SHOWN:]
        ]
        if len(requests) > REQUESTS_SHOWN:
            lines.insert(0, f"{len(requests) - REQUESTS_SHOWN} earlier requests, and then:")
        if not requests:
            lines.append("No request was made." if prefix is self.shared else NO_REQUESTS)
        return "\n".join(lines + [problem for problem in _problems(prefix, unused=True) if problem not in failure])

    # Last, so session fixtures have been torn down and xdist's workers have ended.
    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        server, self._server = self._server, None
        if server is None:
            return
        passed = session.exitstatus == pytest.ExitCode.OK
        outcome = str(int(session.exitstatus))
        if passed and not session.config.getoption("wireproof_all"):
            reason = self._selection.why_partial(session)
            if reason:
                outcome = "0 partial"
            if reason and self._has_recordings:
                self._notes.append(f"Unused recordings weren't looked for: {reason}. --wireproof-all looks anyway.")
        ending = server.finish(outcome)
        if ending.log:
            self._notes.insert(0, ending.log)
        if passed and ending.failure:
            self._failure = ending.failure
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._notes or self._failure:
            terminalreporter.section("wireproof", red=bool(self._failure))
        for note in self._notes:
            terminalreporter.line(note)
        if self._failure:
            terminalreporter.line(f"FAILED wireproof: {self._failure}", red=True, bold=True)

    def _abandon(self) -> None:
        """Stops the server of a run that had no session, as after --help or a broken conftest.py."""
        if self._server:
            self._server.finish("1")


def _join(host: str) -> ServerInfo:
    try:
        info: ServerInfo = control("GET", host, "server")
    except WireproofError as error:
        raise WireproofError(f"{error}\nThe address is from WIREPROOF_HOST; unset it if it is stale.") from None
    return info


def _problems(prefix: Wireproof, *, unused: bool) -> list[str]:
    status = prefix.status()
    waiting = status["unused"] if unused else []
    return status["faults"] + [f"no request took this reply; mend or remove it: {reply}" for reply in waiting]
