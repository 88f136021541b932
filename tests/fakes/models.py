"""Plays replies and faults in the wire formats of Gemini, LM Studio and OpenAI-compatible servers."""

import asyncio
from typing import NamedTuple

from aiohttp import web

from tests.fakes.server import LoopbackServer


class Asked(NamedTuple):
    provider: str
    model: str
    side: str
    prompt: str
    key: str
    pictures: int
    body: dict


class Raw(NamedTuple):
    body: dict
    status: int = 200


def gemini_error(status, *details):
    return Raw({"error": {"code": status, "message": "refused", "status": "X", "details": list(details)}}, status)


def quota_error(quota, delay="0s"):
    return gemini_error(
        429,
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    )


class ModelServer(LoopbackServer):
    KEY = "key-for-tests"
    SILENCE = object()

    def __init__(self):
        self.asked = []
        self.script = {"A": [], "B": [], "targeted": [], "reading": [], "hints": []}
        self.by_title = {}  # replies by side, for requests that hold that title; they come before the script
        self.gate = asyncio.Event()
        self.gate.set()

    def play(self, a, b):
        """Queue a reply, or a list of them, for each of the two requests."""
        for side, replies in (("A", a), ("B", b)):
            self.script[side] += replies if isinstance(replies, list) else [replies]

    async def handle(self, request):
        if request.path == "/v1/models":
            return web.json_response({"object": "list", "data": [{"id": "local-model", "object": "model"}]})
        if request.path == "/api/v1/models":
            listed = [
                ("idle", "llm", []),
                ("studio-model", "llm", [{"id": "1"}]),
                ("words", "embedding", [{"id": "2"}]),
            ]
            return web.json_response({"models": [{"key": k, "type": t, "loaded_instances": i} for k, t, i in listed]})
        body = await request.json()
        key, schema = request.headers.get("Authorization"), {}
        if request.path == "/api/v1/chat":
            provider, model, parts = "lmstudio", body["model"], body["input"]
        elif request.path == "/v1/chat/completions":
            provider, model, parts = "openai", body["model"], body["messages"][0]["content"]
            schema = body["response_format"]["json_schema"]["schema"]
        else:
            model = request.path.removeprefix("/v1beta/models/").removesuffix(":generateContent")
            provider, parts = "gemini", body["contents"][0]["parts"]
            assert body["generationConfig"]["responseMimeType"] == "application/json"
            schema, key = body["generationConfig"]["responseJsonSchema"], request.headers["x-goog-api-key"]
        first, *pictures = [{"text": parts}] if isinstance(parts, str) else parts
        prompt = first.get("text") or first["content"]
        assert "$defs" not in schema, "local servers handle nested references badly"
        assert all(f'"{name}" (' in prompt for name in schema.get("required", [])), (
            "some never show the model the schema"
        )
        keys = {
            "A": "brute_force",
            "B": "approach",
            "targeted": "suspicions",
            "reading": "unreadable",
            "hints": "nudge",
        }
        side = next(side for side, name in keys.items() if f'"{name}" (string)' in prompt)
        self.asked.append(Asked(provider, model, side, prompt, key, len(pictures), body))
        await self.notify()
        await self.gate.wait()
        titled = [
            x[side] for title, x in self.by_title.items() if f"Print the {title.lower()} " in prompt and side in x
        ]
        reply = titled[0] if titled else self.script[side].pop(0)
        if reply is self.SILENCE:
            await asyncio.Event().wait()
        if isinstance(reply, Raw):
            return web.json_response(reply.body, status=reply.status)
        if provider == "lmstudio":
            return web.json_response({"model_instance_id": model, "output": [{"type": "message", "content": reply}]})
        if provider == "openai":
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
            return web.json_response({"id": "1", "object": "chat.completion", "model": model, "choices": [choice]})
        content = {"role": "model", "parts": [{"text": reply}]}
        return web.json_response({"candidates": [{"content": content, "finishReason": "STOP"}]})
