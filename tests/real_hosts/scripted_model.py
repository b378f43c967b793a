"""A model's server on loopback. Each request waits until the test answers it."""

import contextlib
import itertools
import json
import queue
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from real_hosts.protocols import Reply

SUMMARY = "The work so far went well."


class Request:
    """`text` is all that the client has sent to the model, as JSON."""

    def __init__(self, body):
        self.text = json.dumps(body, ensure_ascii=False)
        self.replies = queue.SimpleQueue()

    def answer(self, reply):
        self.replies.put(reply)


class ScriptedModel(ThreadingHTTPServer):
    """`protocol` is a function of `protocols.py`. Unanswered requests are in `waiting`."""

    def __init__(self, protocol):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.protocol = protocol
        self.waiting = []
        self.numbers = itertools.count()

    def has(self, is_wanted):
        return any(is_wanted(request) for request in self.waiting)

    def take(self, is_wanted):
        """Return the oldest waiting request that is wanted, or None."""
        for request in self.waiting:
            if is_wanted(request):
                self.waiting.remove(request)
                return request
        return None

    def reply_to(self, body):
        # A request with no tools is a side job, such as naming or summing up the conversation.
        if not body.get("tools"):
            return Reply(text=SUMMARY)
        request = Request(body)
        self.waiting.append(request)
        return request.replies.get()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path or "countTokens" in self.path:
            self.send("application/json", json.dumps({"input_tokens": 1, "totalTokens": 1}))
            return
        reply = self.server.reply_to(body)
        events = self.server.protocol(reply, next(self.server.numbers))
        if ":generateContent" in self.path:
            # Gemini CLI does its side jobs without streaming.
            self.send("application/json", json.dumps(events[0]))
        else:
            self.send("text/event-stream", "".join(server_sent_event(event) for event in events))

    def send(self, content_type, text):
        # A client that is ending does not wait for its side jobs.
        with contextlib.suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


def server_sent_event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    if "type" in event:
        return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"
    return f"data: {json.dumps(event)}\n\n"
