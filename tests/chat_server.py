"""A stand-in for a chat server, on this machine. It answers as its script says, or else by the schema."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return 200, {}, {"id": "1", "object": "chat.completion", "model": "tiny-2", "choices": [choice]}


def fault(status, message="It failed.", **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return status, named, {"error": {"message": message}}


def fitting(schema, turn=0):
    """Gives a value that fits the schema, with choices taken in turn so that none comes twice."""
    if "enum" in schema:
        return schema["enum"][turn % len(schema["enum"])]
    if schema["type"] == "object":
        return {name: fitting(part, turn + n) for n, (name, part) in enumerate(schema["properties"].items())}
    if schema["type"] == "array":
        return [fitting(schema["items"], turn + n) for n in range(schema.get("minItems", 0))]
    return schema.get("minimum", "It reads well.")


def by_the_schema(request):
    schema, material = request["response_format"]["json_schema"]["schema"], request["messages"][-1]["content"]
    return completion(json.dumps(fitting(schema, len(material))))


class ChatHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.lock:
            self.server.requests.append(request)
            self.server.times.append(time.monotonic())
            self.server.keys.add(self.headers["Authorization"])
            step = self.server.script.pop(0) if self.server.script else self.server.usual
        time.sleep(self.server.seconds)
        status, headers, body = step(request) if callable(step) else step
        content = json.dumps(body).encode()
        with suppress(ConnectionError):  # The client may have timed out.
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(content),
                **headers,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


class ChatServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, seconds):
        super().__init__(("127.0.0.1", 0), ChatHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.seconds, self.script, self.usual = seconds, [], by_the_schema
        self.requests, self.times, self.keys, self.lock = [], [], set(), threading.Lock()


@contextmanager
def chat_server(seconds=0):
    with ChatServer(seconds) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
