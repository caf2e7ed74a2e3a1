"""What a test gets from the fixtures."""

import pytest


def test_a_test_has_its_own_queue_journal_and_variables(project):
    project.serve("openai")
    project.write("""
        BEFORE = os.environ["OPENAI_BASE_URL"]

        def test_first(wireproof):
            wireproof.queue({"error": {"status": 503}}, {"text": "Paris"}, {"text": "left over"})
            assert [ask("one"), ask("two")] == [503, "Paris"]
            assert [request["status"] for request in wireproof.requests()] == [503, 200]
            assert wireproof.calls()[1]["messages"] == [{"role": "user", "content": "two"}]
            assert os.environ["OPENAI_BASE_URL"] == wireproof.env["OPENAI_BASE_URL"] == wireproof.host != BEFORE

        def test_second(wireproof):
            assert wireproof.requests() == []
            wireproof.queue({"text": "forgotten"})
            wireproof.reset()
            assert ask("three") == "Hello from wireproof."

        def test_without_the_fixture():
            assert os.environ["OPENAI_BASE_URL"] == BEFORE
    """)
    result = project.run()
    result.assert_outcomes(passed=3)
    assert result.ret == 0


def test_any_test_id_is_a_prefix_of_its_own(project):
    project.serve("openai --strict", "disable_test_id_escaping_and_forfeit_all_rights_to_community_support = true")
    project.write("""
        NAMES = ["a/b", "a%2Fb", "../..", "/_case/refusal/", "a b?c#d", "é", "日本", "中国"]
        NAMES += ["é" * 20_000 + end for end in "12"]
        hosts = set()

        @pytest.mark.parametrize("name", NAMES)
        def test_größe(name, wireproof):
            wireproof.queue({"text": name})
            assert ask("Hi") == name
            assert wireproof.host not in hosts
            hosts.add(wireproof.host)
    """)
    project.run().assert_outcomes(passed=10)


def test_a_reply_can_be_queued_for_one_package(project):
    project.serve("openai anthropic")
    project.write("""
        from wireproof import WireproofError

        def test_it(wireproof):
            wireproof.queue({"text": "Claude"}, package="anthropic")
            wireproof.queue({"text": "GPT"}, package="openai")
            assert ask("Hi") == "GPT"
            assert os.environ["ANTHROPIC_BASE_URL"] == wireproof.hosts["anthropic"]
            with pytest.raises(WireproofError, match="'gemini' isn't served: name one of .*anthropic"):
                wireproof.queue({"text": "Gemini"}, package="gemini")
    """)
    project.run().assert_outcomes(passed=1)


def test_a_mistaken_reply_fails_at_the_line_that_queues_it(project):
    project.serve("openai")
    project.write("""
        def test_it(wireproof):
            wireproof.queue({"txet": "Paris"})
    """)
    result = project.run()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(['>*wireproof.queue({"txet": "Paris"})', "E*WireproofError*txet*"], consecutive=True)


def test_concurrent_calls_in_an_async_test_get_their_own_replies(project):
    project.serve("openai --strict")
    project.write("""
        @pytest.mark.asyncio
        async def test_it(wireproof):
            cities = ["Oslo", "Lima", "Pune"]
            wireproof.queue(*({"when": {"prompt": city}, "text": city.upper()} for city in reversed(cities)))
            answers = await asyncio.gather(*(asyncio.to_thread(ask, city) for city in cities))
            assert answers == ["OSLO", "LIMA", "PUNE"]
    """)
    project.run("-p", "pytest_asyncio.plugin").assert_outcomes(passed=1)


def test_a_rerun_starts_afresh(project):
    project.serve("openai --strict")
    project.write("""
        attempts = []

        def test_it(wireproof):
            attempts.append(str(len(attempts)))
            wireproof.queue({"text": attempts[-1]}, {"text": "second"})
            assert ask("Hi") == "1"
            assert ask("Hi") == "second"
            assert len(wireproof.requests()) == 2
    """)
    result = project.run("-p", "pytest_rerunfailures", "--reruns=1")
    assert result.parseoutcomes() == {"passed": 1, "rerun": 1}
    assert result.ret == 0


@pytest.mark.parametrize("workers", [[], ["-n2"]], ids=["alone", "xdist"])
def test_clients_that_outlive_a_test_use_the_shared_fixture(project, workers):
    project.serve("openai --strict")
    project.write(
        """
        AT_IMPORT = Client()

        @pytest.fixture(scope="session")
        def clients(wireproof_session):
            client = Client()
            wireproof_session.queue({"text": "ready"})
            assert client.ask("Ready?") == "ready"
            return AT_IMPORT, client
        """,
        "conftest.py",
    )
    project.write("""
        import time

        @pytest.mark.parametrize("word", "abcdef")
        def test_it(word, clients, wireproof_shared):
            wireproof_shared.queue({"text": word}, {"text": word})
            time.sleep(0.05)  # Long enough for another worker to take these, if it could.
            assert [client.ask("Hi") for client in clients] == [word, word]
            assert len(wireproof_shared.requests()) == 2
    """)
    result = project.run(*workers)
    result.assert_outcomes(passed=6)
    assert result.ret == 0


def test_control_requests_ignore_proxy_variables(project, monkeypatch, upstream):
    monkeypatch.setenv("http_proxy", upstream)
    monkeypatch.setenv("no_proxy", "")
    project.serve("openai")
    project.write("""
        def test_it(wireproof):
            wireproof.queue({"text": "Paris"})
            assert ask("Hi") == "Paris"
    """)
    project.run().assert_outcomes(passed=1)


def test_a_credential_that_would_override_the_dummy_one_is_removed(project, monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "the-developers-own-token")
    project.serve("bedrock")
    project.write("""
        def test_it(wireproof):
            assert "AWS_BEARER_TOKEN_BEDROCK" not in os.environ
    """)
    project.run().assert_outcomes(passed=1)
