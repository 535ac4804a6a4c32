"""How a stage meets a server that is slow, busy, broken or unwilling."""

import socket
import threading

import pytest

from chat_server import Response, completion, error
from octavo import LLMExtractor

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
GOOD = {"n": 1}


def extract(server, texts=("A text.",), threads=1, **options):
    stage = LLMExtractor(**{"schema": SCHEMA, "apiBase": server.url, "delay": 0, **options})
    return [row["data"] for row in stage.transform([{"text": t} for t in texts], threads=threads)]


def numbers(count):
    return [str(number) for number in range(count)]


@pytest.mark.parametrize(
    "trouble",
    [
        error(429),
        error(500),
        error(408),
        Response("<html>Bad gateway</html>", 502),
        Response('{"choices": [{"mess'),
        Response('{"choices": [{"mess', headers={"Content-Length": 999}),
        Response({"choices": []}),
        error(200, code=503),
        completion(None),
    ],
)
def test_passing_trouble_is_tried_again(server, trouble):
    server.answers = [trouble, trouble, GOOD]
    [data] = extract(server)
    assert (data.exception, data.data, data.type) == ("", '{\n    "n": 1\n}', "LLMExtractor")
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(400, "Bad picture."), 'status 400. It said: "Bad picture."'),
        (completion('{"n": 1}', "length"), "cut off"),
        (completion(None, refusal="I can't."), 'refused. It said: "I can\'t."'),
        (completion('{"n": 1}', "content_filter"), "content filter"),
        (completion('{"n": 1}', "tool_calls"), "stopped early"),
        (error(400, code="context_length_exceeded"), "too long for the model"),
    ],
)
def test_a_lasting_failure_costs_one_request_and_one_row(server, answer, message):
    server.answers = [answer, GOOD]
    first, second = extract(server, numbers(2), maxConcurrency=1)
    assert first.exception.startswith("LLMExtractor: ") and message in first.exception
    assert (first.data, second.exception, len(server.requests)) == ("", "", 2)


DAILY = {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(401), "No key was sent. Set `apiKey` or OPENAI_API_KEY."),
        (error(404), "Check `apiBase` and `model`."),
        (error(429, type="insufficient_quota"), "quota or credit is used up"),
        (error(402), "quota or credit is used up"),
        (Response([error(429, details=[DAILY]).body], 429), "quota or credit is used up"),
        (error(429, headers={"Retry-After": 3600}), "a wait of 3600 s"),
        (error(307, headers={"Location": "/elsewhere"}), "Redirects are not followed"),
    ],
)
def test_what_dooms_every_row_is_asked_once(server, answer, message):
    server.answers = [answer]
    results = extract(server, numbers(20), maxConcurrency=1)
    assert len(results) == 20 and all(message in data.exception for data in results)
    assert len(server.requests) == 1


def test_a_server_that_has_answered_is_not_given_up(server):
    server.answers = [GOOD, error(404), GOOD]
    failed = [bool(data.exception) for data in extract(server, numbers(3), maxConcurrency=1)]
    assert failed == [False, True, False]


def test_attempts_run_out(server):
    server.answers = [error(503, "Overloaded.")]
    [data] = extract(server, maxRetry=4)
    assert data.exception.endswith('It said: "Overloaded." That was attempt 4.')
    assert len(server.requests) == 4


def test_no_server(server):
    with socket.socket() as silent:  # Ours, and not listening.
        silent.bind(("127.0.0.1", 0))
        base = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert f"No reply came from {base}." in extract(server, apiBase=base)[0].exception


def test_waits_as_long_as_it_is_asked_to_and_otherwise_backs_off(server):
    server.answers = [error(429, headers={"Retry-After-Ms": 300}), GOOD]
    extract(server)
    server.answers = [error(500), GOOD]
    extract(server, delay=1)
    times = [request.time for request in server.requests]
    assert times[1] - times[0] >= 0.3 and times[3] - times[2] >= 1


def test_a_slow_reply_times_out_and_costs_no_other_row(server):
    server.answers = [server.never, GOOD]
    slow, other = extract(server, numbers(2), timeout=1, maxRetry=1, maxConcurrency=1)
    assert slow.exception == "LLMExtractor: No reply came within 1 s. See `timeout`."
    assert other.exception == ""


@pytest.mark.parametrize(
    "answer",
    [
        '```json\n{"n": 1}\n```',
        'Here it is:\n```\n{"n": 1}\n```\nAnything else?',
        '<think>Is it ```\n{"n": 2}\n```?</think>\n{"n": 1}',
    ],
)
def test_wrappings_are_taken_off(server, answer):
    server.answers = [answer]
    assert extract(server, maxRetry=1)[0].data == '{\n    "n": 1\n}'


def test_a_wrong_answer_is_sent_back_with_its_fault(server):
    server.answers = ["No JSON.", {"n": "1"}, GOOD]
    assert extract(server)[0].exception == ""
    said = [message["content"] for message in server.requests[2].body["messages"][2:]]
    assert said[0] == "No JSON." and '/n must be of type "integer"' in said[3]

    server.answers = [{}]
    [data] = extract(server)
    assert data.exception == 'LLMExtractor: The reply does not fit the schema: it lacks "n".'
    assert (data.data, len(server.requests)) == ("", 6)


def test_requests_overlap_on_one_thread_up_to_the_limit_and_rows_keep_their_order(server):
    meeting = threading.Barrier(6, timeout=30)

    def answer(request):
        meeting.wait()
        return {"n": int(request.document)}

    server.answers = [answer]
    results = extract(server, numbers(60), maxConcurrency=6)
    assert [data.data.split()[2] for data in results] == numbers(60)
    assert server.most_at_once == 6


@pytest.mark.parametrize("waits_on", ["reply", "Retry-After"])
def test_leaving_a_stream_ends_its_waits_and_has_read_only_so_far_ahead(server, waits_on):
    stalled = threading.Event()

    def answer(request):
        if request.document == "0":
            stalled.wait(30)
            return GOOD
        stalled.set()
        busy = error(429, headers={"Retry-After": 3600})
        return server.never(request) if waits_on == "reply" else busy

    server.answers = [answer]
    texts = iter(numbers(10_000))
    stage = LLMExtractor(schema=SCHEMA, apiBase=server.url, delay=3600, timeout=3600)
    rows = stage.stream(({"text": text} for text in texts), threads=1)
    assert next(rows)["data"].exception == ""
    closing = threading.Thread(target=rows.close, daemon=True)
    closing.start()
    closing.join(30)
    assert not closing.is_alive() and int(next(texts)) < 50
