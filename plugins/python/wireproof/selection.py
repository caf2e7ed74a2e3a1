"""Tells a run of every test from a run of some. Only the first shows that a recording is unused."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest

# These leave files out of collection, so no hook hears of the tests in them.
NARROWING_OPTIONS = {"lf": "--lf", "stepwise": "--sw", "ignore": "--ignore", "ignore_glob": "--ignore-glob"}
COLLECTION_SETTINGS = ("testpaths", "norecursedirs", "python_files", "python_classes", "python_functions")
IGNORE_LISTS = ("collect_ignore", "collect_ignore_glob")


class Selection:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._ran: set[str] = set()
        self._left_out = False

    def why_partial(self, session: pytest.Session) -> str | None:
        for name, flag in NARROWING_OPTIONS.items():
            if self._config.getoption(name, None):
                return f"{flag} was given"
        for setting in self._config.getoption("override_ini", None) or []:
            if setting.partition("=")[0] in COLLECTION_SETTINGS:
                return f"-o {setting} was given"
        if not self._covers_every_path():
            return "only some paths were collected"
        if self._left_out or not self._ran or len(self._ran) < session.testscollected:
            return "tests were deselected, ignored, skipped, expected to fail or not run"
        return None

    def _covers_every_path(self) -> bool:
        config = self._config
        given = {(config.invocation_params.dir / argument).resolve() for argument in config.args}
        wanted: list[Path] = []
        for pattern in config.getini("testpaths"):
            path = config.rootpath / pattern
            wanted += [path] if path.exists() else Path(path.anchor).glob(str(path.relative_to(path.anchor)))
        return all(given & {path.resolve(), *path.resolve().parents} for path in wanted or [config.rootpath])

    def _leave_out(self) -> None:
        self._left_out = True
        # Under xdist only workers collect. This reaches the controller when the worker ends.
        getattr(self._config, "workeroutput", {})["wireproof_left_out"] = True

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        if items:
            self._leave_out()

    def pytest_collection_finish(self) -> None:
        plugins = self._config.pluginmanager.get_plugins()
        if any(getattr(plugin, name, None) for plugin in plugins for name in IGNORE_LISTS):
            self._leave_out()

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if getattr(node, "workeroutput", {}).get("wireproof_left_out"):
            self._left_out = True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self._left_out = True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # An expected failure is reported as skipped too, and may have stopped short of its later requests.
        if report.skipped:
            self._left_out = True
        elif report.when == "call":
            self._ran.add(report.nodeid)
