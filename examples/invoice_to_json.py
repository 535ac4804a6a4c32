"""Prints each one-page invoice as JSON, once its dates, types and sums have been checked.

export OPENAI_BASE_URL=http://127.0.0.1:8080/v1  # Or OPENAI_API_KEY, for OpenAI itself.
python invoice_to_json.py invoice.pdf --model NAME
"""

import argparse
import datetime
import sys
from pathlib import Path

from pydantic import BaseModel, Field, model_validator

from octavo import LLMExtractor, PipelineModel


class Line(BaseModel):
    item: str
    quantity: int = Field(gt=0)
    unit_price: float


class Invoice(BaseModel):
    number: str
    date: datetime.date
    seller: str
    lines: list[Line] = Field(min_length=1)
    total: float

    @model_validator(mode="after")
    def adds_up(self) -> "Invoice":
        if abs(sum(line.quantity * line.unit_price for line in self.lines) - self.total) >= 0.005:
            raise ValueError("the lines do not add up to the total")
        return self


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", required=True)
    arguments = parser.parse_args()

    extractor = LLMExtractor(model=arguments.model, schema=Invoice, schemaByPrompt=False)
    pipeline = PipelineModel([PipelineModel.built_in("read"), extractor])
    status = 0
    for row in pipeline.stream(arguments.files):
        if failure := row["data"].exception:
            print(f"{row['path']}: {failure}", file=sys.stderr)
            status = 1
        else:
            print(row["data"].data)
    return status


if __name__ == "__main__":
    sys.exit(main())
