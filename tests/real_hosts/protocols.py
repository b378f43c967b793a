"""Puts a model's reply into the events of each vendor's streaming API.

Each function takes the reply and its number, and returns the events.
"""

import json
from dataclasses import dataclass, field

CACHED_TOKENS = 400
OUTPUT_TOKENS = 50
REASONING_TOKENS = 10


@dataclass(frozen=True)
class Reply:
    """What the model answers: a `text`, or a call of a `tool`.

    Only Codex puts tools into a `namespace`.
    From `input_tokens`, the client learns how full its context is.
    """

    text: str = ""
    tool: str = ""
    arguments: dict = field(default_factory=dict)
    namespace: str | None = None
    input_tokens: int = 1000


def anthropic_messages(reply, number):
    if reply.tool:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
        stop_reason = "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply.text}
        stop_reason = "end_turn"
    message = {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-4-5",
        "content": [],
        "usage": {
            "input_tokens": reply.input_tokens - CACHED_TOKENS,
            "cache_read_input_tokens": CACHED_TOKENS,
            "output_tokens": 1,
        },
    }
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": stop_reason},
            "usage": {"output_tokens": OUTPUT_TOKENS},
        },
        {"type": "message_stop"},
    ]


def openai_responses(reply, number):
    if reply.tool:
        item = {
            "type": "function_call",
            "call_id": f"call{number}",
            "namespace": reply.namespace,
            "name": reply.tool,
            "arguments": json.dumps(reply.arguments),
        }
    else:
        content = [{"type": "output_text", "text": reply.text}]
        item = {"type": "message", "role": "assistant", "id": f"m{number}", "content": content}
    usage = {
        "input_tokens": reply.input_tokens,
        "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
        "output_tokens": OUTPUT_TOKENS,
        "output_tokens_details": {"reasoning_tokens": REASONING_TOKENS},
        "total_tokens": reply.input_tokens + OUTPUT_TOKENS,
    }
    return [
        {"type": "response.created", "response": {"id": f"r{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{number}", "usage": usage}},
    ]


def openai_chat(reply, number):
    if reply.tool:
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        call = {"index": 0, "id": f"c{number}", "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [call]}
        finish_reason = "tool_calls"
    else:
        delta = {"role": "assistant", "content": reply.text}
        finish_reason = "stop"
    chunk = {"id": f"r{number}", "object": "chat.completion.chunk", "model": "scripted"}
    end = {"index": 0, "delta": {}, "finish_reason": finish_reason}
    usage = {
        "prompt_tokens": reply.input_tokens,
        "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
        "completion_tokens": OUTPUT_TOKENS,
        "completion_tokens_details": {"reasoning_tokens": REASONING_TOKENS},
        "total_tokens": reply.input_tokens + OUTPUT_TOKENS,
    }
    return [
        chunk | {"choices": [{"index": 0, "delta": delta}]},
        chunk | {"choices": [end], "usage": usage},
        "[DONE]",
    ]


def google_content(reply, number):
    if reply.tool:
        part = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
    else:
        part = {"text": reply.text}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}
    usage = {
        "promptTokenCount": reply.input_tokens,
        "cachedContentTokenCount": CACHED_TOKENS,
        "candidatesTokenCount": OUTPUT_TOKENS,
        "thoughtsTokenCount": REASONING_TOKENS,
        "totalTokenCount": reply.input_tokens + OUTPUT_TOKENS + REASONING_TOKENS,
    }
    return [{"responseId": f"r{number}", "candidates": [candidate], "usageMetadata": usage}]
