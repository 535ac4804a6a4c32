"""DSPy's chain of thought, over the core's client: see python/src/dspy_extractor.cpp."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dspy
from dspy.lm15 import Message, Request, Response, Usage

from .._core import OctavoError

Ask = Callable[[str, str], str]  # From a system and a user message to the model's answer.


@dataclass
class _Engine:
    ask: Ask

    def complete(self, request: Request) -> Response:
        (question,) = request.messages
        answer = self.ask(request.system, "".join(part.text for part in question.parts))
        return Response(
            id=None,
            model=request.model,
            message=Message.assistant(answer),
            finish_reason="stop",
            usage=Usage(),
        )


def program(prompt: str, schema: str) -> Any:
    described = json.loads(schema)
    kind = described.get("type") if isinstance(described, dict) else None
    annotation = dict[str, Any] if kind == "object" else list[Any] if kind == "array" else Any
    fields = {
        "document": (str, dspy.InputField()),
        "data": (annotation, dspy.OutputField(desc=f"It must fit this JSON Schema: {schema}")),
    }
    return dspy.ChainOfThought(dspy.make_signature(fields, prompt))


def extract(ask: Ask, prompt: str, schema: str, text: str) -> Any:
    model = dspy.LM("octavo", engine=_Engine(ask), cache=False, num_retries=0)
    # DSPy's default adapter writes XML, in which a number cannot be told from a string.
    with dspy.context(lm=model, adapter=dspy.ChatAdapter(), disable_history=True, trace=None):
        try:
            return program(prompt, schema)(document=text).data
        except dspy.AdapterParseError:  # Its message quotes the reply, and so the document.
            raise OctavoError("DSPy could not read the model's replies.") from None
