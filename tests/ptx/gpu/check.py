"""python3 check.py [results] [timings] [counts] [races]

Runs the checks that `npm run pack-gpu` left beside this file on the first GPU, of sm_80 or later. It needs gcc, and for
the last three kinds nvcc, ncu and compute-sanitizer. The status is 0 if all pass, 1 if any fails, and 2 with no GPU.
"""

import concurrent.futures
import csv
import functools
import json
import math
import os
import re
import statistics
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
SECONDS = float(os.environ.get("PASSLENS_GPU_SECONDS", "120"))
NO_GPU_STATUS = 3
TIMED_RUNS = 20
MOST_TIME_RATIO = 1.10

scratch = tempfile.TemporaryDirectory()
driver = os.path.join(scratch.name, "driver")
time_ratios = []


class Failure(Exception):
    pass


class NoGpu(Exception):
    pass


def run(*command):
    try:
        environment = {**os.environ, "LC_ALL": "C"}
        done = subprocess.run(command, cwd=FOLDER, env=environment, capture_output=True, text=True, timeout=SECONDS)
    except FileNotFoundError:
        raise Failure(f"{command[0]} is not on the path") from None
    except subprocess.TimeoutExpired:
        raise Failure(f"it did not finish in {SECONDS:g} s; PASSLENS_GPU_SECONDS allows more") from None
    if done.returncode == NO_GPU_STATUS and command[0] == driver:
        raise NoGpu(done.stderr.strip())
    if done.returncode != 0:
        raise Failure(f"{Path(command[0]).name} ended with {done.returncode}: {(done.stdout + done.stderr).strip()[-600:]}")
    return done.stdout


def launch(check, module=None, buffers=os.devnull):
    return [driver, module or check["module"], check["kernel"], check["launch"], buffers]


def is_near(found, high, low, slack, format):
    if not math.isnan(slack):
        return abs(found - high - low) <= slack
    # The exact result is a NaN or a zero, or too large for the format.
    if math.isnan(high):
        return math.isnan(found)
    return struct.pack(format, found) == struct.pack(format, high and math.copysign(math.inf, high))


def check_results(check):
    with tempfile.NamedTemporaryFile() as file:
        printed = run(*launch(check, buffers=file.name)).splitlines()
        contents = file.read()
    # Blocks may print in any order.
    if sorted(printed) != sorted(check["printed"]):
        raise Failure(f"it printed {len(printed)} lines, with {sorted(set(printed) - set(check['printed']))[:3]} not expected")
    for buffer in check["buffers"]:
        expected = (FOLDER / buffer["file"]).read_bytes()
        place, offset, format = f"of buffer {buffer['position']}", buffer["offset"], buffer["format"]
        if format == "bytes":
            for index, byte in enumerate(expected):
                if contents[offset + index] != byte:
                    raise Failure(f"byte {index} {place} is {contents[offset + index]}, not {byte}")
            continue
        for index, (high, low, slack) in enumerate(struct.iter_unpack("ddd", expected)):
            (found,) = struct.unpack_from(format, contents, offset + index * struct.calcsize(format))
            if not is_near(found, high, low, slack, format):
                raise Failure(f"element {index} {place} is {found}, not {high}")


@functools.cache
def machine_code(path):
    """Both compilers' code goes through the same ptxas."""
    output = os.path.join(scratch.name, Path(path).name + ".cubin")
    run("nvcc", "-O3", "-arch=native", "-cubin", path, "-o", output)
    return output


def check_timings(check):
    def milliseconds(path):
        return float(run(*launch(check, machine_code(path)), str(TIMED_RUNS), *map(str, check["sizes"])).split()[-1])

    ours, theirs = milliseconds(check["module"]), milliseconds(check["source"])
    time_ratios.append((ours / theirs, check["isHeldOut"]))
    print(f"{check['name']}: {ours:.4f} ms, and nvcc's {theirs:.4f} ms: {ours / theirs:.2f}", flush=True)


def check_counts(check):
    output = run("ncu", "--csv", "--print-units", "base", "--metrics", ",".join(check["counts"]), *launch(check))
    rows = csv.DictReader(line for line in output.splitlines() if line.startswith('"'))
    measured = {row["Metric Name"]: row["Metric Value"].replace(",", "") for row in rows}
    wrong = [
        f"{metric} is {measured.get(metric, 'missing')}, and we count {count}"
        for metric, count in check["counts"].items()
        if measured.get(metric) != str(count)
    ]
    if wrong:
        raise Failure("; ".join(wrong))


def check_races(check):
    output = run("compute-sanitizer", "--tool", "racecheck", *launch(check))
    summary = re.search(r"RACECHECK SUMMARY: (\d+) hazard", output)
    if not summary:
        raise Failure(f"compute-sanitizer gave no summary: {output.strip()[-600:]}")
    if (int(summary[1]) > 0) != check["races"]:
        raise Failure(f"compute-sanitizer finds {summary[1]} hazards, and we find {'a' if check['races'] else 'no'} race")


KINDS = {"results": check_results, "timings": check_timings, "counts": check_counts, "races": check_races}


def passes(check):
    try:
        KINDS[check["kind"]](check)
    except Failure as failure:
        print(f"FAILED {check['name']} ({check['module']}): {failure}", flush=True)
        return False
    return True


def times_hold():
    means = {
        "all": [ratio for ratio, _ in time_ratios],
        "held out": [ratio for ratio, is_held_out in time_ratios if is_held_out],
    }
    means = {name: statistics.geometric_mean(ratios) for name, ratios in means.items() if ratios}
    for name, mean in means.items():
        print(f"time / nvcc's, {name}: {mean:.2f}; it must reach {MOST_TIME_RATIO:.2f}")
    return all(mean <= MOST_TIME_RATIO for mean in means.values())


def main(kinds):
    if not set(kinds) <= set(KINDS):
        print(__doc__, file=sys.stderr)
        return 2
    checks = json.loads((FOLDER / "checks.json").read_text())
    run("gcc", "-O1", "driver.c", "-ldl", "-o", driver)
    succeeded = True
    for kind in kinds or KINDS:
        # Most of a result's time is the driver's compiling. Timings and counters need the GPU to themselves.
        workers = os.cpu_count() if kind in ("results", "races") else 1
        with concurrent.futures.ThreadPoolExecutor(min(workers, 16)) as pool:
            outcomes = list(pool.map(passes, [check for check in checks if check["kind"] == kind]))
        print(f"{kind}: {outcomes.count(True)} passed, {outcomes.count(False)} failed", flush=True)
        succeeded = succeeded and all(outcomes)
    return 0 if times_hold() and succeeded else 1


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except NoGpu as reason:
        print(f"error: no GPU to run on: {reason}", file=sys.stderr)
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
    sys.exit(2)
