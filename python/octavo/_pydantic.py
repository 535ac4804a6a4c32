"""A Pydantic class in place of a JSON Schema. Pydantic itself is never imported."""

from __future__ import annotations

import json
from typing import Any


class ModelSchema(str):
    """A class's JSON Schema, which remembers the class for the checks that a schema cannot hold."""

    model: Any

    @classmethod
    def of(cls, model: Any) -> ModelSchema:
        schema = cls(json.dumps(model.model_json_schema()))
        schema.model = model
        return schema

    def fault_in(self, output: Any) -> str:
        """Why the class refuses an extractor's output; "" if it does not. It quotes no value."""
        try:
            self.model.model_validate_json(getattr(output, "json_data", output.data))
        except ValueError as error:
            first = error.errors()[0]  # type: ignore[attr-defined]
            place = "".join(f"/{part}" for part in first["loc"]) or "it"
            return f"The reply does not fit {self.model.__name__}: {place}: {first['msg']}."
        return ""
