"""Usage: check_schema.py SCHEMA FILE. Prints where FILE breaks the schema, and fails if it does."""

import itertools
import json
import pathlib
import sys

import jsonschema

schema, document = (json.loads(pathlib.Path(path).read_bytes()) for path in sys.argv[1:])
validator = jsonschema.validators.validator_for(schema)
validator.check_schema(schema)
errors = list(itertools.islice(validator(schema).iter_errors(document), 10))
for error in errors:
    print("/".join(map(str, error.absolute_path)), error.message[:200])
sys.exit(1 if errors else 0)
