from typing import Any

import aiohttp
import httpx2
from google import genai
from google.genai import errors, types
from pydantic import BaseModel

from engine.core.settings import DEFAULT_MODEL
from engine.models.provider import ModelFault, Question, Remedy


class Gemini:
    def __init__(self, key: str) -> None:
        # The `-latest` aliases exist only on v1beta. No variable of the SDK's may switch to Vertex AI.
        options = types.HttpOptions(api_version="v1beta")
        self._client = genai.Client(api_key=key, vertexai=False, http_options=options).aio

    async def default_models(self) -> list[str]:
        return [DEFAULT_MODEL]

    async def complete(self, model: str, question: Question, schema: type[BaseModel]) -> str:
        pictures = [types.Part.from_bytes(data=each.data, mime_type=each.media_type) for each in question.pictures]
        content = types.Content(role="user", parts=[types.Part(text=question.text), *pictures])
        config = types.GenerateContentConfig(
            response_mime_type="application/json",
            response_json_schema=schema.model_json_schema(),
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        try:
            response = await self._client.models.generate_content(model=model, contents=content, config=config)
        except errors.APIError as error:
            raise _fault(model, question, error) from None
        except (aiohttp.ClientError, httpx2.TransportError):
            raise ModelFault("Gemini could not be reached.", Remedy.RETRY, 1) from None
        except ValueError:
            raise ModelFault("Gemini's answer could not be read.", Remedy.RETRY) from None
        if not response.candidates:
            raise ModelFault(f"{model} declined to read this statement.", Remedy.NEXT_MODEL, served=True)
        reason = response.candidates[0].finish_reason
        if reason == types.FinishReason.MAX_TOKENS:
            raise ModelFault(f"The reply of {model} was cut off. Try again.", Remedy.RETRY, served=True)
        if reason != types.FinishReason.STOP:
            raise ModelFault(f"{model} stopped early ({reason and reason.value}).", Remedy.NEXT_MODEL, served=True)
        return response.text or ""

    async def aclose(self) -> None:
        await self._client.aclose()


def _fault(model: str, question: Question, error: errors.APIError) -> ModelFault:
    body = str(error.details)
    if error.code == 429 and "PerDay" in body:
        return ModelFault(f"Today's requests to {model} are used up. Try again tomorrow.", Remedy.REST)
    if error.code == 429:
        return ModelFault(f"{model} is being asked too often. Wait a minute.", Remedy.RETRY, _delay(error.details))
    if error.code in (401, 403) or "API_KEY_INVALID" in body:
        return ModelFault("Gemini rejected the key. The operator should check GEMINI_API_KEY.", Remedy.GIVE_UP)
    if error.code == 404:
        return ModelFault(f"Gemini has no model {model}. Check STRESSBOT_MODELS.", Remedy.NEXT_MODEL)
    if error.code == 400 and question.pictures and "image" in body.lower():
        return ModelFault(f"{model} cannot read that picture. Send the statement as text.", Remedy.NO_PICTURES)
    if error.code >= 500:
        return ModelFault(f"{model} is overloaded. Try again in a few minutes.", Remedy.RETRY, 2)
    return ModelFault(f"{model} refused the request ({error.code}: {error.message}).", Remedy.NEXT_MODEL)


def _delay(body: Any) -> float:
    try:
        return next(float(d["retryDelay"].rstrip("s")) for d in body["error"]["details"] if "retryDelay" in d)
    except (KeyError, TypeError, ValueError, StopIteration):
        return 30
