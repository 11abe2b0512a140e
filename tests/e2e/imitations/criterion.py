"""This executable is a Criterion.rs benchmark. Its script has each row's name, time and any MiB."""
import json
import os
import pathlib
import re
import sys

from imitation import end_row, parser_of, start

script = start()
parser = parser_of("--warm-up-time --measurement-time --sample-size --nresamples --save-baseline "
                   "--output-format", "--bench --list --noplot --exact --quick")
parser.add_argument("filter", nargs="?", default="")
given = parser.parse_args()
is_old = script.get("old")
for seconds in filter(None, [given.warm_up_time, given.measurement_time]):
    assert (int if is_old else float)(seconds) > 0
assert given.bench and not (given.quick and given.sample_size)
home = pathlib.Path(os.environ.get("CRITERION_HOME") or
                    os.environ.get("CARGO_TARGET_DIR", "target") + "/criterion")
if "CRITERION_HOME" in os.environ and not given.list and home.exists():
    sys.exit("the folder has an earlier run's results")

titles = []
for name, time, *memory in script["rows"]:
    title = name if len(name) <= 100 else name[:100] + "..."
    titles.append(title)
    title += f" #{titles.count(title)}" if titles.count(title) > 1 else ""
    if not (name == given.filter if given.exact else re.search(given.filter, name)):
        continue
    if given.list:
        print(f"{title}: {'bench' if is_old else 'benchmark'}")
        continue
    folder = home / re.sub(r"\W", "_", title) / "new"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "benchmark.json").write_text(json.dumps({"full_id": name}))
    (folder / "sample.json").write_text(json.dumps({"iters": [1, 2], "times": [time, 2 * time]}))
    if given.output_format == "bencher":
        print(f"test {title} ... bench: {time} ns/iter (+/- 0)")
    else:
        heading = f"{title}\n{'':24}" if len(title) > 23 else f"{title:24}"
        is_brief = given.measurement_time == "0.001"
        end_row(f"{heading}time:   [{time} ns {time} ns {time} ns]", *([] if is_brief else memory))
