"""The chat API, the exchange of files, and the command."""

import json
import socket

import pytest

from tests.advice.model import sensible_reply, urls_in
from tests.support import Reply, files_in, redirect
from webdir.advice import chat_api
from webdir.advice.chat_api import ChatApi
from webdir.advice.conversation import BadReplyError, NoReplyError, Prompt
from webdir.advice.exchange import Exchange
from webdir.errors import WebdirError

KEY = "sk-0123456789abcdef"
PROMPT = Prompt("test", "Hello")


def completion(content, finish="stop"):
    return Reply(json.dumps({"choices": [{"message": {"content": content}, "finish_reason": finish}]}))


@pytest.fixture
def chat_server(serve):
    """It gives the replies in turn, and then sensible ones. None hangs up."""

    def start(*replies):
        waiting = list(replies)

        def route(request):
            body = json.loads(request.connection.rfile.read(int(request.headers["Content-Length"])))
            server.bodies.append(body)
            return waiting.pop(0) if waiting else completion(sensible_reply(body["messages"][0]["content"]))

        server = serve({"/v1/chat/completions": route})
        server.bodies = []
        return server

    return start


@pytest.fixture
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(chat_api, "sleep", pauses.append)
    monkeypatch.setenv("WEBDIR_API_KEY", f"{KEY}\n")
    monkeypatch.setenv("no_proxy", "*")
    return pauses


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/chat/completions"])
def test_a_request_is_a_chat_completion(chat_server, pauses, path):
    server = chat_server(completion("Hi"))
    assert ChatApi("tiny", server.url(path), 500).reply(PROMPT) == "Hi"
    messages = [{"role": "user", "content": "Hello"}]
    assert server.bodies == [{"model": "tiny", "messages": messages, "temperature": 0, "max_tokens": 500}]
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("failure", "pause"),
    [
        (Reply("Slow down", 429, {"Retry-After": "30"}), 30),
        (Reply("Slow down", 429, {"Retry-After": "86400"}), 120),
        (Reply("Loading", 503), 1),
        (Reply("<html>A login page</html>"), 1),
        (Reply('{"choices": []}'), 1),
        (None, 1),
    ],
)
def test_a_passing_failure_is_tried_again(chat_server, pauses, failure, pause):
    server = chat_server(failure, completion("Hi"))
    assert ChatApi("tiny", server.url("/v1"), 500).reply(PROMPT) == "Hi"
    assert pauses == [pause]


def test_a_dead_server_is_tried_four_times(pauses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(NoReplyError, match=r"did not answer .* each of 4 tries"):
            ChatApi("tiny", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1", 500).reply(PROMPT)
    assert pauses == [1, 3, 9]


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [
        (completion('{"placements": {}}', "length"), BadReplyError, "cut off"),
        (Reply(f"Wrong key {KEY}", 401), WebdirError, r"Wrong key \[key\]\): check the key in WEBDIR_API_KEY"),
        (Reply("No such model", 404), WebdirError, "No such model.*check --model"),
        (Reply("Too many tokens", 400), NoReplyError, "smaller --context"),
        (redirect("/elsewhere", 302), WebdirError, "HTTP 302"),
    ],
)
def test_other_failures_are_named_and_not_repeated(chat_server, pauses, reply, error, message):
    server = chat_server(reply)
    with pytest.raises(error, match=message):
        ChatApi("tiny", server.url("/v1"), 500).reply(PROMPT)
    assert len(server.requests) == 1


def test_a_parameter_that_the_model_refuses_is_left_out(chat_server, pauses):
    refusals = (Reply(f"Unsupported parameter: '{name}'", 400) for name in ("max_tokens", "temperature"))
    server = chat_server(*refusals, completion("Hi"))
    assert ChatApi("tiny", server.url("/v1"), 500).reply(PROMPT) == "Hi"
    assert list(server.bodies[-1]) == ["model", "messages"]


@pytest.mark.parametrize("url", ["localhost:11434", "file:///tmp/v1", f"http://me:{KEY}@a.test/v1"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(WebdirError, match="--url") as refusal:
        ChatApi("tiny", url, 500)
    assert KEY not in str(refusal.value)


def exchange_round(place):
    exchange = Exchange(place.folder / "exchange")
    place.advise(exchange)
    exchange.withdraw_others()
    return exchange.unanswered


def answer(prompt_file, reply=None, encoding="utf-8"):
    reply = reply or sensible_reply(prompt_file.read_text(encoding="utf-8"))
    prompt_file.with_name(prompt_file.name.replace(".prompt.", ".reply.")).write_text(reply, encoding=encoding)


def test_an_exchange_goes_on_until_it_writes_no_new_prompt(place):
    [tree] = exchange_round(place)
    assert exchange_round(place) == [tree]
    answer(tree, encoding="utf-16")
    a, b, c = exchange_round(place)
    answer(a, encoding="utf-8-sig")
    answer(b, '{"placements": {"Craft": ["P')
    answer(c, " ")
    again, still = exchange_round(place)
    assert (again.name.startswith("site-b-test-try-2-"), still) == (True, c)
    answer(again)
    answer(c)
    assert exchange_round(place) == []
    assert len(urls_in(place.build()["Craft"])) == 3


def test_an_unanswered_prompt_is_withdrawn_when_its_page_is_excluded(place):
    [old] = exchange_round(place)
    (own := old.with_name("my.prompt.txt")).write_text("Mine")
    place.write("curation", '[[page]]\nurl = "a.test/kestrel.html"\nexclude = true\n')
    [new] = exchange_round(place)
    assert set(old.parent.iterdir()) == {new, own}


def test_the_command_says_what_it_sends_never_writes_the_key_and_leaves_the_build_offline(place, project, chat_server):
    server = chat_server()
    project.env["WEBDIR_API_KEY"] = KEY
    project.write("webdir.toml", 'store = "crawl.sqlite"\nadvice_exchange = "prompts"\n')
    asking = ("advise", "--advice", "advice.toml", "--model", "tiny", "--url", server.url("/v1"))
    plan = project.webdir(*asking, "--dry-run").check().stdout.partition("This was a dry run")[0]
    assert server.url("/v1/chat/completions") in plan
    assert "of 12 pages of 3 sites: 4 requests, about" in plan
    assert not server.requests and not place.file.exists()

    said = project.webdir(*asking).check().stdout
    assert said.startswith(plan)
    for output in ("one", "two"):
        project.webdir("build", "crawl.sqlite", "--advice", "advice.toml", "--output", output).check()
    assert len(server.requests) == 4
    assert files_in(project.folder / "one") == files_in(project.folder / "two")
    assert "Craft" in (project.folder / "one/index.html").read_text(encoding="utf-8")
    assert KEY not in said
    assert not [path for path in project.folder.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


def test_the_command_has_no_default_host_and_fails_when_advice_is_missing(place, project, chat_server):
    asking = ("advise", "crawl.sqlite", "--advice", "advice.toml", "--model", "tiny")
    assert "no default service" in project.webdir(*asking).error()
    result = project.webdir(*asking, "--url", chat_server(*[completion("Nonsense")] * 3).url("/v1"))
    assert "advice.toml is not complete" in result.error()
    assert "the draft stays as it is" in result.stdout
