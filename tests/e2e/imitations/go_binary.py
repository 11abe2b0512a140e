"""A test binary of Go's. Its script, which is in its package's folder, has each row's time."""
import os
import re

from imitation import flags, start

rows, given = start("test"), flags()
if "-test.list" in given:
    print(*{name.split("/")[0] for name in rows if re.search(given["-test.list"], name)}, sep="\n")
    raise SystemExit
print(f"goos: linux\ngoarch: amd64\npkg: example.test/{os.path.basename(os.getcwd())}")
cores = os.environ.get("CORES", "8")
for name, time in rows.items():
    if any(all(re.search(*pair) for pair in zip(pattern.split("/"), name.split("/")))
           for pattern in given["-test.bench"].split("|")):
        if given.get("-test.v") == "true":
            print(name)
        print(f"{name}{'' if cores == '1' else '-' + cores}   \t 100\t {time} ns/op")
print("PASS")
