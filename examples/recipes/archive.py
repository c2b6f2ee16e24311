"""Packs records. Most of the time goes to native code behind the module bz2."""

import bz2
import json

RECORDS = 200_000


def make_records() -> list[dict[str, int]]:
    return [{"id": number, "square": number * number} for number in range(RECORDS)]


def pack(records: list[dict[str, int]]) -> bytes:
    return bz2.compress(json.dumps(records).encode())


print(len(pack(make_records())), "bytes")
