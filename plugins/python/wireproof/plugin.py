"""The options and fixtures that pytest sees. docs/pytest.md is the guide."""

from __future__ import annotations

import os
import shlex
from typing import Iterator

import pytest

from .client import Wireproof, WireproofError
from .run import Run

RUN = "wireproof-run"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("wireproof_args", "Arguments for `wireproof serve`, such as: openai --strict", type="args")
    group = parser.getgroup("wireproof")
    group.addoption(
        "--wireproof-args",
        action="append",
        metavar="ARGS",
        help="More arguments for `wireproof serve`, after those of the wireproof_args setting",
    )
    group.addoption(
        "--wireproof-all",
        action="store_true",
        help="Look for unused recordings even though some tests didn't run",
    )


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # Before any conftest.py, which may import an app that makes its client at once.
    _start(early_config, early_config.known_args_namespace.wireproof_args)


def pytest_configure(config: pytest.Config) -> None:
    # A plugin that a conftest.py names is loaded too late for the hook above.
    if not config.pluginmanager.has_plugin(RUN):
        _start(config, config.getoption("wireproof_args"))


def _start(config: pytest.Config, options: list[str] | None) -> None:
    try:
        arguments = [*config.getini("wireproof_args"), *shlex.split(" ".join(options or []))]
    except ValueError as error:
        raise pytest.UsageError(f"wireproof: can't split its arguments: {error}; quote them as for a shell") from None
    if arguments or os.environ.get("WIREPROOF_HOST"):
        try:
            config.pluginmanager.register(Run(config, arguments), RUN)
        except WireproofError as error:
            raise pytest.UsageError(f"wireproof: {error}") from None


@pytest.fixture(scope="session")
def _wireproof_run(pytestconfig: pytest.Config) -> Run:
    run = pytestconfig.pluginmanager.get_plugin(RUN)
    if not isinstance(run, Run):
        pytest.fail(
            "wireproof has nothing to serve: set `wireproof_args = openai` in pytest's configuration, "
            "pass --wireproof-args=openai, or run `wireproof serve openai -- pytest`",
            pytrace=False,
        )
    return run


@pytest.fixture
def wireproof(_wireproof_run: Run, request: pytest.FixtureRequest) -> Iterator[Wireproof]:
    """A queue, a journal and recordings of this test's own. SDK clients made during the test use them."""
    own = Wireproof(_wireproof_run.info, request.node.nodeid)
    with _wireproof_run.lend(own), pytest.MonkeyPatch.context() as environment:
        for name, value in own.env.items():
            environment.setenv(name, value)
        yield own


@pytest.fixture
def wireproof_shared(_wireproof_run: Run) -> Iterator[Wireproof]:
    """Like `wireproof`, for clients that outlive a test: those made at import, cached, or in a session fixture."""
    with _wireproof_run.lend(_wireproof_run.shared) as shared:
        yield shared


@pytest.fixture(scope="session")
def wireproof_session(_wireproof_run: Run) -> Wireproof:
    """The URLs, queue and journal of `wireproof_shared`, for fixtures with a wider scope than one test."""
    return _wireproof_run.shared
