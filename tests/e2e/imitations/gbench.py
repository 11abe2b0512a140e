"""A Google Benchmark program. Its script gives each row a time, None to skip it, or a dict:

time, brief   its figure, and another for a single iteration. "absent" leaves the row out
alone         what it does without the other rows: "crashes", or "absent"
mebibytes     the memory that it uses for a moment
"""
import json
import re
import sys

from imitation import end_row, flags, in_turn, start

script, given = start(), flags()
rows = script["rows"]
length = given.get("--benchmark_min_time", "0.5")
if script.get("old") and length[-1] in "sx":
    sys.exit("The value of flag --benchmark_min_time is expected to be a double")
names = [name for name in rows if re.search(given.get("--benchmark_filter", ""), name)]
if "--benchmark_list_tests" in given:
    print(*names, sep="\n")
    sys.exit()

is_brief, results = length in ("1x", "1e-9"), []
print('{"context": {"num_cpus": 1}, "benchmarks": [')
for name in names:
    row = rows[name] if isinstance(rows[name], dict) else {"time": rows[name]}
    time = in_turn(row.get("brief", row["time"]) if is_brief else row["time"])
    time = row.get("alone", time) if len(names) < len(rows) else time
    if time == "crashes":
        sys.exit(1)
    if time != "absent":
        results.append({"name": name, "run_type": "iteration", "real_time": time or 0,
                        "cpu_time": time or 0, "skipped": time is None})
        end_row("," * (len(results) > 1) + json.dumps(results[-1], indent=2),
                0 if is_brief else row.get("mebibytes", 0))
print("]}")
if "--benchmark_out" in given:
    with open(given["--benchmark_out"], "w") as file:
        json.dump({"context": {"num_cpus": 1}, "benchmarks": results}, file)
