"""Builds and drops trees of small objects. With PYTHONMALLOC=malloc, each is a call of malloc."""
import json

for _ in range(6):
    records = [{"id": i, "name": f"item {i}", "tags": [str(i), str(-i)]} for i in range(30000)]
    assert len(json.loads(json.dumps(records))) == len(records)
