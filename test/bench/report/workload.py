"""Keeps Python busy for 30 s of CPU time with JSON, regular expressions, SQLite and zlib."""
import json
import re
import sqlite3
import time
import zlib

database = sqlite3.connect(":memory:")
database.execute("create table words (word text, length integer)")
while time.process_time() < 30:
    text = json.dumps([{"id": number, "name": f"item{number * 7919}"} for number in range(5000)])
    words = re.findall(r"[a-z]+\d+", text)
    database.executemany("insert into words values (?, ?)", ((word, len(word)) for word in words))
    database.execute("select length, count(distinct word) from words group by length").fetchall()
    database.execute("delete from words")
    sorted(json.loads(zlib.decompress(zlib.compress(text.encode()))), key=str)
