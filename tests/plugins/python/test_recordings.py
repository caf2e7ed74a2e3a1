"""Recording through the plugin, and pruning only after a run of every test."""

import pytest

TESTS = """
    @pytest.mark.parametrize("city", ["Oslo", "Lima"])
    def test_city(city, wireproof):
        if os.environ.get("SKIP") == city:
            pytest.skip()
        if os.environ.get("XFAIL") == city:
            pytest.xfail()
        if os.environ.get("EXIT") == city:
            pytest.exit("enough", returncode=0)
        assert ask(city) == "Hello from wireproof."
"""
MORE_TESTS = """
    if os.environ.get("SKIP") == "module":
        pytest.skip(allow_module_level=True)

    def test_more(wireproof):
        assert ask("More") == "Hello from wireproof."
        assert "FAIL" not in os.environ
"""


@pytest.fixture
def recorded(project, upstream):
    project.write(TESTS, "tests/test_cities.py")
    project.write(MORE_TESTS, "tests/test_more.py")
    project.serve("openai --replay tapes", "testpaths = tests")
    assert project.run("-o", f"wireproof_args=openai --record tapes --upstream {upstream}").ret == 0
    assert len({file.parent for file in project.recordings()}) == 3
    return project


def test_a_miss_fails_its_test_with_the_difference(recorded):
    recorded.write("def test_more(wireproof): assert ask('Less') == 404", "tests/test_more.py")
    result = recorded.run()
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["wireproof: *no recording matches*", "*Less*"])


@pytest.mark.parametrize("arguments", [[], ["-n2"], ["tests"], ["."]], ids=str)
def test_a_run_of_every_test_finds_unused_recordings(recorded, arguments):
    (recorded.path / "tests/test_more.py").unlink()
    result = recorded.run("--wireproof-args=--fail-unused", *arguments)
    result.assert_outcomes(passed=2)
    assert result.ret == 1
    result.stdout.fnmatch_lines(["*test_more*"])


def test_a_run_of_some_tests_prunes_nothing(recorded, monkeypatch, subtests):
    before = recorded.recordings()

    def prunes_nothing(*arguments, **variables):
        with subtests.test(f"{arguments} {variables}"), monkeypatch.context() as environment:
            for name, value in variables.items():
                environment.setenv(name, value)
            result = recorded.run("--wireproof-args=--prune", *arguments)
            assert result.ret == 0
            assert recorded.recordings() == before
            result.stdout.fnmatch_lines(["Unused recordings weren't looked for*"])

    prunes_nothing("-k", "Oslo")
    prunes_nothing("-k", "Oslo", "-n2")
    prunes_nothing("tests/test_more.py")
    prunes_nothing("tests/test_cities.py::test_city[Lima]", "tests/test_more.py")
    prunes_nothing("--ignore=tests/test_more.py")
    prunes_nothing("--collect-only")
    prunes_nothing("--setup-only")
    prunes_nothing(SKIP="Lima")
    prunes_nothing(SKIP="module")
    prunes_nothing("-n2", SKIP="module")
    prunes_nothing(XFAIL="Lima")
    prunes_nothing("-o", "python_files=test_more.py")
    prunes_nothing("-o", "testpaths=tests/test_more.py")
    (recorded.path / "tests/conftest.py").write_text("import os\ncollect_ignore = os.environ.get('IGNORE', '').split()")
    prunes_nothing(IGNORE="test_more.py")
    prunes_nothing("-n2", IGNORE="test_more.py")
    prunes_nothing(EXIT="Lima")

    with monkeypatch.context() as environment:
        environment.setenv("FAIL", "1")
        assert recorded.run("--wireproof-args=--prune").ret == 1
    prunes_nothing("--lf")


def test_a_run_can_be_said_to_cover_every_recording(recorded):
    assert recorded.run("--wireproof-args=--prune", "--wireproof-all", "-k", "Oslo").ret == 0
    (left,) = recorded.recordings()
    assert "oslo" in left.parent.name


def test_a_failed_run_says_where_its_recordings_wait(project, upstream, monkeypatch):
    monkeypatch.setenv("FAIL", "1")
    project.serve(f"openai --record tapes --upstream {upstream}")
    project.write(MORE_TESTS)
    result = project.run()
    result.assert_outcomes(failed=1)
    assert project.recordings() == []
    result.stdout.fnmatch_lines(["*--accept*"])


def test_recording_leaves_a_real_key_in_place(project, upstream, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-developers-own-key")
    project.serve(f"openai --record tapes --upstream {upstream}")
    project.write("""
        def test_it(wireproof):
            assert os.environ["OPENAI_API_KEY"] == "the-developers-own-key"
            assert ask("Hi") == "Hello from wireproof."
    """)
    project.run().assert_outcomes(passed=1)


def test_one_providers_key_is_kept_out_of_anothers_recordings_and_of_a_miss(project, upstream, monkeypatch):
    key = "another-providers-own-key"
    monkeypatch.setenv("ANTHROPIC_API_KEY", key)
    monkeypatch.setenv("IN_A_FILE", key)
    project.write("""
        def test_it(wireproof):
            ask(os.environ["WORD"] + " " + os.environ["IN_A_FILE"])
            assert wireproof.calls()[0]["messages"][0]["content"].endswith(" {key}")
    """)
    monkeypatch.setenv("WORD", "Read")
    project.serve(f"openai anthropic --record tapes --upstream openai={upstream}")
    project.run().assert_outcomes(passed=1)
    (recording,) = project.path.glob("tapes/for-openai/*/*.json")
    assert key not in recording.read_text()

    project.serve("openai anthropic --replay tapes")
    project.run().assert_outcomes(passed=1)
    monkeypatch.setenv("WORD", "Found")
    missed = project.run()
    assert 'sent "Found {key}"' in missed.stdout.str()
    assert key not in missed.stdout.str() + missed.stderr.str()
