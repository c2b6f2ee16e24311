"""Usage: check_schema.py SCHEMA FILE. Prints where FILE breaks the schema, and fails if it does."""

import itertools
import json
import pathlib
import sys

import jsonschema


def forbid_unknown_keys(node):
    """Readers skip keys that they don't know, but ours must all be in the schema."""
    if "properties" in node:
        node["additionalProperties"] = False
    return node


schema = json.loads(pathlib.Path(sys.argv[1]).read_bytes(), object_hook=forbid_unknown_keys)
document = json.loads(pathlib.Path(sys.argv[2]).read_bytes())
validator = jsonschema.validators.validator_for(schema)
validator.check_schema(schema)
errors = list(itertools.islice(validator(schema).iter_errors(document), 10))
for error in errors:
    print("/".join(map(str, error.absolute_path)), error.message[:200])
sys.exit(1 if errors else 0)
