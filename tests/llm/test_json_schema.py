"""The core's JSON Schema agrees with the `jsonschema` package, or refuses the schema."""

import json

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from octavo import ConfigError, LLMExtractor

NAMES = st.sampled_from(["a", "b", "ab", "length"])
NUMBERS = st.sampled_from([-1, 0, 1, 1.0, 2, 2.5, 3])
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.sampled_from(["", "a", "ab", "é😀", "1"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=5,
)
TYPES = st.sampled_from(["null", "boolean", "integer", "number", "string", "array", "object"])
PATTERNS = st.sampled_from(["^a", "b$", r"^\d*$", "^..$"])
SIZES = [f"{end}{what}" for end in ("min", "max") for what in ("Length", "Items", "Properties")]
ASSERTIONS = {
    "type": TYPES | st.lists(TYPES, min_size=1, max_size=3, unique=True),
    "enum": st.lists(VALUES, min_size=1, max_size=4),
    "const": VALUES,
    "required": st.lists(NAMES, max_size=2, unique=True),
    "pattern": PATTERNS,
    "uniqueItems": st.booleans(),
    "multipleOf": st.sampled_from([0.5, 2]),
    **dict.fromkeys(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], NUMBERS),
    **dict.fromkeys(SIZES, st.integers(0, 2)),
}


def schemas_of(keywords):
    pairs = st.one_of(st.tuples(st.just(name), values) for name, values in keywords.items())
    return st.lists(pairs, min_size=1, max_size=3).map(dict)


def around(schemas):
    inner = schemas | st.booleans() | st.just({"$ref": "#/$defs/a~1%20b"})
    applicators = {
        "properties": st.dictionaries(NAMES, inner, max_size=2),
        "patternProperties": st.dictionaries(PATTERNS, inner, max_size=1),
        **dict.fromkeys(["items", "additionalProperties", "not"], inner),
        **dict.fromkeys(
            ["allOf", "anyOf", "oneOf", "prefixItems"], st.lists(inner, min_size=1, max_size=2)
        ),
    }
    return schemas_of(applicators)


SCHEMAS = st.recursive(schemas_of(ASSERTIONS), around, max_leaves=4)


def accepted(server, schema, values):
    server.answers = [lambda request: request.document]
    stage = LLMExtractor(schema=schema, apiBase=server.url, maxRetry=1)
    rows = stage.transform([{"text": json.dumps(value)} for value in values])
    failures = [row["data"].exception for row in rows]
    assert all("does not fit the schema" in failure for failure in failures if failure)
    return [not failure for failure in failures]


@settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(schema=SCHEMAS, values=st.lists(VALUES, min_size=5, max_size=5))
def test_agrees_with_jsonschema(server, schema, values):
    tree = {"type": ["array", "integer"], "items": {"$ref": "#/$defs/a~1%20b"}}
    schema = schema | {"$defs": {"a/ b": tree}}
    theirs = jsonschema.Draft202012Validator(schema)
    assert accepted(server, schema, values) == [theirs.is_valid(value) for value in values]


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"format": "date"}, ["2024-02-29", 5], ["2026-02-29", "12 March 2026", "2026-03-12\n"]),
        ({"format": "date-time"}, ["2026-03-12T09:30:00+01:00"], ["2026-03-12T25:00:00Z"]),
        ({"format": "email"}, ["ann@example.com"], ["ann at example.com"]),
        ({"multipleOf": 0.01}, [19.99, 4.35, 1234567.89], [19.995]),
        ({"pattern": r"^\d+$"}, ["12"], ["١٢", "12\n"]),
        ({"const": {"a": 1, "b": [2]}}, [{"b": [2.0], "a": 1}], [{"a": True, "b": [2]}]),
    ],
)
def test_formats_decimals_and_patterns(server, schema, good, bad):
    assert accepted(server, schema, good + bad) == [True] * len(good) + [False] * len(bad)


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ("{", "Not valid UTF-8 JSON"),
        ("[]", "A schema is a JSON object"),
        ({"properties": {"a": {"requierd": []}}}, "#/properties/a/requierd: Octavo does not check"),
        ({"total": "number"}, "#/total: Octavo does not check"),
        ({"type": "float"}, 'no type "float"'),
        ({"minimum": "3"}, "#/minimum: Expected number"),
        ({"pattern": "("}, "malformed"),
        ({"$ref": "#/$defs/missing"}, "leads to nothing"),
        ({"$ref": "#"}, "refers to itself"),
    ],
)
def test_a_schema_that_cannot_be_checked_is_refused_at_once(schema, message):
    with pytest.raises(ConfigError, match=message):
        LLMExtractor(schema=schema)


def test_a_reference_is_never_fetched(server):
    with pytest.raises(ConfigError, match="not a pointer within the schema"):
        LLMExtractor(schema={"$ref": f"{server.url}/schema.json"})
