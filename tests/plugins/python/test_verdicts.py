"""How what the server saw fails a test, or the run."""

import pytest


@pytest.mark.parametrize("fixture", ["wireproof", "wireproof_shared"])
def test_an_unscripted_request_fails_its_test_though_the_app_hides_it(project, fixture):
    project.serve("openai --strict")
    project.write(f"""
        def test_unscripted({fixture}):
            assert ask("Who goes there?") == 400

        def test_scripted({fixture}):
            {fixture}.queue({{"text": "Paris"}})
            assert ask("Hi") == "Paris"
    """)
    result = project.run()
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*_ test_unscripted _*", "wireproof: *", "POST *chat/completions -> 400 *"])


UNUSED = """
    def test_it(wireproof):
        wireproof.queue({"text": "Paris"})
"""


def test_an_unused_reply_fails_its_test_only_under_strict(project):
    project.serve("openai")
    project.write(UNUSED)
    assert project.run().ret == 0
    result = project.run("--wireproof-args=--strict")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["wireproof: *Paris*"])


def test_a_test_that_skips_may_leave_replies(project):
    project.serve("openai --strict")
    project.write(UNUSED + "        pytest.skip()")
    result = project.run()
    result.assert_outcomes(skipped=1)
    assert result.ret == 0


def test_a_failure_points_out_a_client_made_too_early(project):
    project.serve("openai")
    project.write("""
        client = Client()

        def test_it(wireproof):
            wireproof.queue({"text": "Paris"})
            assert client.ask("Hi") == "Paris"
    """)
    result = project.run()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E*AssertionError*", "No request reached*wireproof_shared*"])


@pytest.mark.parametrize("workers", [[], ["-n2"]], ids=["alone", "xdist"])
def test_the_servers_verdict_fails_a_run_whose_tests_passed(project, workers):
    project.serve("openai --strict")
    project.write("""
        @pytest.fixture(scope="session")
        def farewell():
            yield
            ask("Goodbye")

        def test_it(farewell):
            assert "OPENAI_API_KEY" in os.environ
    """)
    result = project.run(*workers)
    result.assert_outcomes(passed=1)
    assert result.ret == 1
    result.stdout.fnmatch_lines(["FAILED wireproof: *script*"])


def test_the_guard_fails_a_run_that_asks_for_another_host(project, upstream):
    project.serve("openai --guard")
    # The request goes to the guard alone, which forwards nothing; and it names a server of this test's.
    project.write(f"""
        from http.client import HTTPConnection
        from urllib.parse import urlsplit

        def test_it():
            proxy = HTTPConnection(urlsplit(os.environ["HTTPS_PROXY"]).netloc)
            proxy.set_tunnel(urlsplit("{upstream}").netloc)
            with pytest.raises(OSError, match="Tunnel connection failed"):
                proxy.connect()
    """)
    result = project.run()
    result.assert_outcomes(passed=1)
    assert result.ret == 1
    result.stdout.fnmatch_lines(["FAILED wireproof: *"])
