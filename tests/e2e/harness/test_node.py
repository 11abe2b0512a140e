"""Node's plugin, with an imitation of tinybench. tests/harnesses/ has the real ones."""
import pytest

from imitated import AS_WRITTEN, Suite, notes, times
from scratch import by_name

pytestmark = [pytest.mark.slow, pytest.mark.once, pytest.mark.measures_all]

# A task's time is the ms for which it was told to run, and a thousandth if it was run briefly.
TINYBENCH = """
import fs from "node:fs";
export class Task {
  constructor(bench, name, fn) { Object.assign(this, { bench, name, fn }); }
  async run() {
    const ms = this.bench.time || 0.001;
    fs.appendFileSync(process.env.CALLS, `${this.name}=${ms}\\n`);
    try {
      this.fn();
      this.result = { latency: { p50: ms, mean: ms } };
    } catch (error) {
      this.result = { error };
    }
  }
}
export class Bench {
  tasks = [];
  constructor(options) { Object.assign(this, { time: 1000 }, options); }
  add(name, fn = () => {}) { this.tasks.push(new Task(this, name, fn)); return this; }
  getTask(name) { return this.tasks.find((task) => task.name === name); }
  async run() { for (const task of this.tasks) await task.run(); return this.tasks; }
}
"""
SCRIPT = """
import { Bench } from "PLACE";
const tasks = [...await new Bench().add("a").add("b").run(),
               ...await new Bench({ time: 30 }).add("stated").run()];
"""
TABLE = """
console.table(tasks.map(({ name, result }) =>
  ({ "Task name": `NAME`, "Latency med (ns)": `${result.latency.p50 * 1e6}` })));
"""
DRIVEN = {"b/a": 1e8, "b/b": 1e8, "b/stated": 3e7}


def start(repo, ending, place="node_modules/tinybench/dist/index.js", **keys):
    suite = Suite(repo)
    repo.write(place, TINYBENCH)
    repo.write("package.json", '{"type": "module"}')
    repo.write(place.replace("index.js", "package.json"), '{"type": "module"}')
    repo.write("b.js", SCRIPT.replace("PLACE", f"./{place}") + ending)
    suite.branch("node b.js", "tinybench", **keys)


def table(name="${name}"):
    return TABLE.replace("NAME", name)


def check(repo, *flags):
    return repo.json("check", "--runs", "1", "--no-explain", *flags, code=None)


def test_a_check_shortens_the_rows_and_a_run_does_not(repo):
    start(repo, table())
    assert times(check(repo), "head") == DRIVEN
    assert by_name(repo.json("run", "--runs", "1"))["b/a"]["metrics"]["time"]["value"] == 1e9


@pytest.mark.parametrize("name, row, runs_whole", [
    ("${name}", "b/b", False), ("all: ${name}", "b/all: b", False), ("${name}!", "b/b!", True)])
def test_a_picked_row_gets_its_length_whatever_the_script_calls_it(repo, name, row, runs_whole):
    start(repo, table(name))
    assert times(check(repo, "--filter", row), "head") == {row: 1e8}
    assert ("a=100" in (repo.home / "calls").read_text()) == runs_whole


def test_a_script_that_is_always_driven_need_print_nothing(repo):
    start(repo, 'await new Bench().add("bad\\nrow", () => { throw new Error("boom"); }).run();',
          drive="always")
    report = check(repo)
    assert times(report, "head") == DRIVEN
    assert by_name(report)["b/bad row"]["verdict"] == "inherited"
    run = by_name(repo.json("run", "--runs", "1", code=2))
    assert run.pop("b/bad row")["error"] == "boom"
    assert {name: row["metrics"]["time"]["value"] for name, row in run.items()} == DRIVEN


@pytest.mark.parametrize("drive", [True, "always"])
def test_a_bundled_harness_is_run_as_written(repo, drive):
    start(repo, table(), "bundle/index.js", drive=drive)
    report = check(repo)
    assert times(report, "head") == {"b/a": 1e9, "b/b": 1e9, "b/stated": 3e7}
    assert AS_WRITTEN in notes(report) and "not in a bundle" in notes(report)


def test_a_node_that_a_row_starts_does_not_load_the_plugin(repo):
    start(repo, """await new Bench().add("clean", () => {
        if (process.env.NODE_OPTIONS?.includes("benchgate")) throw new Error("it would");
    }).run();""", drive="always")
    assert times(check(repo), "head")["b/clean"] == 1e8


def test_a_profile_does_not_name_the_plugin(repo):
    script = """
        function slowed() { let x = 0; for (let i = 0; i < MS * 3e6; i++) x = x * 7 + i | 0; }
        const bench = new Bench({ time: MS }).add("a", slowed);
        await bench.run();
        """
    start(repo, "", drive="always")
    script = 'import { Bench } from "./node_modules/tinybench/dist/index.js";' + script
    repo.write("b.js", script.replace("MS", "10"))
    repo.commit()
    repo.write("b.js", script.replace("MS", "60"))
    profile = by_name(repo.json("check", "--against", "HEAD", code=1))["b/a"]["profile"]
    assert profile["functions"][0]["name"] == "slowed"
    # The plugin's own function lies between these two, which are both named run.
    assert any(each["frames"].endswith(";run;run;slowed") for each in profile["stacks"])
