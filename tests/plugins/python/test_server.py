"""When a server starts, which one is used, and that it ends."""

import socket
import time
from urllib.parse import urlsplit

import pytest

ANSWERED = """
    def test_it(wireproof):
        wireproof.queue({"text": "Paris"})
        assert ask("Hi") == "Paris"
"""


def test_nothing_starts_for_a_project_that_has_no_use_for_it(project, monkeypatch):
    monkeypatch.setenv("WIREPROOF", "no-such-program")
    project.write("""
        def test_it():
            assert "WIREPROOF_HOST" not in os.environ
    """)
    result = project.run()
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("wireproof*")


def test_the_fixture_says_how_to_configure_a_server(project):
    project.write(ANSWERED)
    result = project.run()
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["wireproof has nothing to serve: set `wireproof_args = openai`*"])
    project.run("--wireproof-args", "openai --strict").assert_outcomes(passed=1)


def test_a_conftest_can_name_the_plugin(project):
    project.serve("openai")
    project.write('pytest_plugins = ["wireproof.plugin"]', "conftest.py")
    project.write(ANSWERED)
    del project.command[-2:]
    project.run().assert_outcomes(passed=1)


def test_paths_are_relative_to_the_root_folder(project, monkeypatch):
    project.serve("openai --replies 'my replies.json'")
    (project.path / "my replies.json").write_text('[{"text": "From the file"}]')
    project.write("def test_it(): assert ask('Hi') == 'From the file'", "inner/test_app.py")
    monkeypatch.chdir("inner")
    project.run().assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("opnai", "*didn't start*opnai*"),
        ("openai --no-such-flag", "*didn't start*--no-such-flag*"),
        ("openai --replies missing.yaml", "*didn't start*missing.yaml*"),
        ("openai 'unclosed", "*can't split*"),
    ],
)
def test_a_mistake_in_the_arguments_is_a_usage_error(project, arguments, message):
    result = project.run("--wireproof-args", arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([message])


def test_a_mistake_in_a_replies_file_shows_its_line(project):
    (project.path / "replies.yaml").write_text("- text: Paris\n- txet: Lima\n")
    result = project.run("--wireproof-args=openai --replies replies.yaml")
    result.stderr.fnmatch_lines(["*txet*", "*replies.yaml:2:*", "*did you mean*"])


def test_a_missing_binary_is_a_usage_error(project, monkeypatch):
    monkeypatch.setenv("WIREPROOF", "no-such-program")
    result = project.run("--wireproof-args=openai")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*WIREPROOF is no-such-program*unset it"])


def test_xdist_workers_share_one_server(project):
    project.serve("openai --strict")
    project.write("""
        @pytest.mark.parametrize("word", "abcdefgh")
        def test_it(word, wireproof, worker_id):
            wireproof.queue({"text": word})
            assert ask("Hi") == word
            with open(f"{worker_id}.port", "w") as file:
                file.write(wireproof.host.split("/")[2])
    """)
    project.run("-n2").assert_outcomes(passed=8)
    first, second = (file.read_text() for file in project.path.glob("*.port"))
    assert first == second


@pytest.mark.parametrize("workers", [[], ["-n2"]], ids=["alone", "xdist"])
def test_an_outer_server_is_used_in_place_of_the_configured_one(project, binary, workers):
    project.serve("no-such-package")
    project.write(ANSWERED + '        wireproof.queue({"text": "left over"})')
    result = project.run(*workers, under=[binary, "serve", "openai", "--strict", "--"])
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["wireproof: *left over*"])


def test_a_server_does_not_outlive_a_pytest_that_dies(project):
    project.serve("openai")
    project.write("""
        def test_it(wireproof):
            with open("host", "w") as file:
                file.write(wireproof.host)
            os._exit(9)
    """)
    assert project.run().ret == 9
    host = (project.path / "host").read_text()
    url = urlsplit(host)
    with pytest.raises(ConnectionError):
        for _ in range(100):
            socket.create_connection((url.hostname, url.port)).close()
            time.sleep(0.1)

    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("WIREPROOF_HOST", host)
        result = project.run()
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*WIREPROOF_HOST; unset it if it is stale*"])
