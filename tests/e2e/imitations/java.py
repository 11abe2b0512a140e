"""`java -jar` on a jar of JMH's. A benchmark's time is multiplied by any parameter `size`."""
import itertools
import json
import re
import sys

from imitation import parser_of, start

script = start()
parser = parser_of("-f -wf -foe -rf -rff -i -r -wi -w -bm -wm", repeated="-p -e")
parser.add_argument("patterns", nargs="*")
given = parser.parse_intermixed_args(sys.argv[sys.argv.index("-jar") + 2:])
chosen = {name: each for name, each in script.items()
          if any(re.search(pattern, name) for pattern in given.patterns or [""])
          and not any(re.search(pattern, name) for pattern in given.e)}

overrides: dict = {}
for key, values in (each.split("=", 1) for each in given.p):
    overrides.setdefault(key, []).extend(values.split(","))
results = []
for name, each in chosen.items():
    if each.get("throws") and given.foe == "true":
        sys.exit(1)
    choices = {key: overrides.get(key, own) for key, own in each.get("params", {}).items()}
    modes = [] if each.get("throws") else [given.bm] if given.bm else each.get("modes", ["avgt"])
    for mode, *picked in itertools.product(modes, *choices.values()):
        params = dict(zip(choices, picked))
        score = each["time"] * int(params.get("size", 1))
        results.append({"benchmark": name, "mode": mode, "threads": each.get("threads", 1),
                        "params": params, "primaryMetric": {"score": score, "scoreUnit": "ns/op"}})
with open(given.rff, "w") as file:
    json.dump(results, file, separators=(",", " : "))
