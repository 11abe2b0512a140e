"""`deno bench`, here as a script that imitates it. tests/harnesses has the real one."""
import json

import pytest
import yaml

from scratch import verdicts

DENO = r"""#!/usr/bin/python3
import json, os, re, sys
words = sys.argv[1:]
assert os.environ["DENO_EMIT_CACHE_MODE"] == "disable"
with open(os.environ["LOG"], "a") as log:
    print(json.dumps(words), file=log)
wanted = words[words.index("--filter") + 1].strip("/") if "--filter" in words else ""
print(json.dumps({"runtime": "Deno/2", "benches": [
    {"origin": f"file://{os.getcwd()}/a_bench.ts", "name": name, "results": [{"ok": {"avg": time}}]}
    for name, time in json.load(open("times.json")).items() if re.search(wanted, name)]}))
"""


def test_a_suspect_runs_again_alone_in_place_of_the_users_filter(repo, tmp_path):
    log = tmp_path / "log"
    repo.write("deno", DENO)
    (repo.path / "deno").chmod(0o755)
    repo.write("suites/s.yaml", "benchmarks:\n"
               "  - {name: d, run: ./deno bench --json --filter a -- x, format: deno}\n")
    repo.write("times.json", json.dumps({"a (1)": 1000, "a": 1000, "b": 1000}))
    repo.commit()
    repo.write("times.json", json.dumps({"a (1)": 3000, "a": 1000, "b": 3000}))
    report = repo.json("check", "--against", "HEAD", "--no-explain", env={"LOG": str(log)}, code=1)
    assert verdicts(report) == {"d/a_bench.ts > a (1)": "regressed",
                                "d/a_bench.ts > a": "unchanged"}
    assert json.loads(log.read_text().splitlines()[-1]) == [
        "bench", "--filter", r"/^(a \(1\))$/", "--json", "--", "x"]


@pytest.mark.parametrize("settings, file, command, run", [
    ("{}", "src/a_bench.ts", [], "deno bench --json"),
    ("{}", "speed/a.ts", [], "deno bench --json speed/a.ts"),
    ('{"tasks": {"b": "deno bench -A --json src/"}}', "src/a.ts", [], "deno bench --json -A src/"),
    ("{}", "src/a_bench.ts", ["--", "deno", "bench", "src"], "deno bench src --json"),
])
def test_init_asks_for_json_and_keeps_the_projects_own_words(folder, settings, file, command, run):
    folder.write("deno.json", settings)
    folder.write(file, 'Deno.bench("a", () => {});\n')
    folder.gate("init", *command, env={"PATH": "/nowhere"})
    benchmark, = yaml.safe_load((folder.path / "suites/core.yaml").read_text())["benchmarks"]
    assert (benchmark["run"], benchmark["format"]) == (run, "deno")
