"""A stand-in for a server of OpenAI's chat API, on loopback."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop", **message):
    """`content` is the model's text, or a value that it writes as JSON."""
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    message = {"role": "assistant", "content": text, **message}
    return Response({"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]})


def error(status, message="No.", headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


@dataclass
class Request:
    path: str
    key: str | None
    body: dict
    time: float

    @property
    def document(self):
        """The text that a stage was asked about."""
        return self.body["messages"][1]["content"].partition("The document:\n")[2]


class ChatServer(ThreadingHTTPServer):
    """Gives its `answers` in turn, and then repeats the last.

    An answer is a Response, what `completion` takes, or a function from the Request to either.
    """

    request_queue_size = 64

    def __init__(self, *answers):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers = list(answers) or [{"entities": []}]
        self.requests = []
        self.most_at_once = self.at_once = 0
        self.lock = threading.Lock()
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def never(self, _request):
        """An answer that does not come."""
        self.closing.wait()
        return ""

    def handle_error(self, request, client_address):
        if not self.closing.is_set():
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers["Authorization"]
        request = Request(self.path, key and key.removeprefix("Bearer "), body, time.monotonic())
        with server.lock:
            server.requests.append(request)
            answer = server.answers.pop(0) if server.answers[1:] else server.answers[0]
            server.at_once += 1
            server.most_at_once = max(server.most_at_once, server.at_once)
        answer = answer(request) if callable(answer) else answer
        with server.lock:
            server.at_once -= 1
        response = answer if isinstance(answer, Response) else completion(answer)
        text = response.body if isinstance(response.body, str) else json.dumps(response.body)
        self.send_response_only(response.status)
        for name, value in ({"Content-Length": len(text.encode())} | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass
