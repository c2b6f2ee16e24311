"""Usage: read_export.py FORMAT FILE [PROGRAM] [FLAG...]

Reads an export with its format's own reader and prints what that saw, in the shape of a view:
{"summary": {"total_s": ...}, "rows": [{"name": ..., "self_s": ..., "total_s": ...}]}.
PROGRAM is for gmon, and the flags go to gprof or pprof. Fails on a malformed file.
"""

import collections
import csv
import json
import re
import subprocess
import sys

rows = collections.defaultdict(lambda: collections.defaultdict(float))
summary = collections.defaultdict(float)


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def load_json(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def add_stack(names, seconds):
    rows[names[-1]]["self_s"] += seconds
    for name in set(names):
        rows[name]["total_s"] += seconds


def read_pprof(path, *flags):
    text = output_of("go", "tool", "pprof", "-top", "-unit=ns", "-nodefraction=0", *flags, path)
    row = r"^ *(\d+)(?:ns)? +\S+% +\S+% +(\d+)(?:ns)? +\S+% +(.*?)(?: \((?:partial-)?inline\))?$"
    for flat, cumulative, name in re.findall(row, text, re.MULTILINE):
        rows[name].update(self_s=int(flat) / 1e9, total_s=int(cumulative) / 1e9)


def read_callgrind(path):
    for key, inclusive in (("self_s", "no"), ("total_s", "yes")):
        flags = ("--auto=no", "--threshold=100", "--show-percs=no", f"--inclusive={inclusive}")
        text = output_of("callgrind_annotate", *flags, path)
        row = r"^ *([\d,]+) +[\d,]+ +[^:\n]*:(.*?)(?: \[[^ ]*\])?$"
        for cost, name in re.findall(row, text, re.MULTILINE):
            rows[name][key] += int(cost.replace(",", "")) / 1e9


def read_gmon(path, program, *flags):
    text = output_of("gprof", "--brief", "--flat-profile", *flags, program, path)
    row = r"^ *[\d.]+ +[\d.]+ +([\d.]+) +(?:(\d+) +[\d.]+ +[\d.]+ +)?(\S.*)$"
    for seconds, calls, name in re.findall(row, text, re.MULTILINE):
        rows[name].update(self_s=float(seconds), calls=int(calls or 0))
    summary["total_s"] = float(re.findall(r"^ *[\d.]+ +([\d.]+) ", text, re.MULTILINE)[-1])


def read_speedscope(path):
    document = load_json(path)
    names = [frame["name"] for frame in document["shared"]["frames"]]
    for profile in document["profiles"]:
        assert profile["unit"] == "nanoseconds" and profile["endValue"] == sum(profile["weights"])
        for stack, weight in zip(profile["samples"], profile["weights"], strict=True):
            add_stack([names[frame] for frame in stack], weight / 1e9)


def read_folded(path):
    with open(path, encoding="utf-8") as file:
        for line in file:
            stack, weight = line.rsplit(" ", 1)
            assert not re.search(r" [\d.]+$", stack), "would be read as a differential line"
            add_stack(stack.split(";"), int(weight) / 1e9)


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, strict=True):
            assert None not in row and None not in row.values(), "wrong number of cells"
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row.values()), row
            add_stack(row["stack"].split(";")[:-1] + [row["function"]], float(row["duration_s"]))


def read_slices(slices):
    """Checks that one thread's slices nest, with its states outermost."""
    around = []
    for event in sorted(slices, key=lambda event: (event["ts"], -event["dur"])):
        while around and around[-1]["ts"] + around[-1]["dur"] <= event["ts"]:
            around.pop()
        assert (event["cat"] == "state") == (not around)
        seconds = event["dur"] / 1e6
        if around:
            assert event["ts"] + event["dur"] <= around[-1]["ts"] + around[-1]["dur"]
            rows[event["name"]]["self_s"] += seconds
            if all(outer["name"] != event["name"] for outer in around):
                rows[event["name"]]["total_s"] += seconds
            if len(around) > 1:
                rows[around[-1]["name"]]["self_s"] -= seconds
        else:
            summary[f"state {event['name']}"] += seconds
        around.append(event)


def read_trace(path):
    named, starts, slices = set(), {}, collections.defaultdict(list)
    for event in load_json(path)["traceEvents"]:
        track = (event["pid"], event.get("tid"))
        if event["ph"] == "M":
            assert track not in named, "two tracks share their ids"
            named.add(track)
            continue
        assert track in named and event["ts"] >= 0
        key = f"{event['cat']} {event['name']}"
        if event["ph"] == "X":
            slices[track].append(event)
        elif event["ph"] == "b":
            starts[key, event["id"]] = event["ts"]
        elif event["ph"] == "e":
            summary[key] += (event["ts"] - starts.pop((key, event["id"]))) / 1e6
        else:
            assert event["ph"] == "i"
            summary[key] += 1
    assert not starts, "an async event has no end"
    for track in slices.values():
        read_slices(track)


globals()["read_" + sys.argv[1]](*sys.argv[2:])
summary.setdefault("total_s", sum(row["self_s"] for row in rows.values()))
ranked = sorted(rows.items(), key=lambda item: -item[1]["self_s"])
json.dump({"summary": summary, "rows": [{"name": name, **row} for name, row in ranked]}, sys.stdout)
