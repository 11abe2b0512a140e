"""Failures name their functions. Each planted change is many times the program's whole time."""
import json
import shlex
import xml.etree.ElementTree as ElementTree

import pytest

from counting import STATIC_LIBRARY
from languages import LANGUAGES, write_program
from scratch import ROOT, by_name

LINK = shlex.join(map(str, STATIC_LIBRARY))
HELPERS = """
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define APART __attribute__((noinline))
#define SPIN(steps) for (volatile long i = 0; i < (steps); i++) continue
void *volatile kept;
"""


def start(repo, source, base=0, head=1, run="run: ./program", flags="-g", keys=""):
    """The source differs between the arms in the value of CHANGE."""
    repo.write(".gitignore", "/program\n")
    repo.write("suites/core.yaml",
               f"build: cc -O1 -w {flags} -I{ROOT}/include -o program program.c {LINK}\n"
               f"{keys}\nbenchmarks: [{{name: it, {run}}}]")
    repo.write("program.c", HELPERS + source.replace("CHANGE", str(base)))
    repo.commit()
    repo.write("program.c", HELPERS + source.replace("CHANGE", str(head)))


def first(report, name="it", profile="profile"):
    found = by_name(report)[name][profile]
    assert found["functions"], found
    return found["functions"][0]


SLOWED = """
APART void steady(void) { SPIN(1000000); }
APART void slowed(void) { SPIN(100000 + 20000000 * CHANGE); }
int main(void) { steady(); slowed(); }
"""


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("function, change",
                         [("verify", {"verifies": 20}), ("store", {"nap": 60})])
def test_each_language_names_its_function(repo, language, function, change):
    repo.env["PATH"] = "/usr/bin:/bin"  # a toolchain manager would look for its files in HOME
    write_program(repo, language)
    repo.commit()
    write_program(repo, language, **change)
    named = first(repo.json("check", code=1), "work")
    assert named["name"].replace("::", ".").split(".")[-1] == function
    assert named.get("waiting", False) == ("nap" in change)
    if language != "c++":  # which is built without -g
        assert (named["file"], named["changed"]) == (LANGUAGES[language].file, True)
        assert function in repo.read(named["file"]).splitlines()[named["line"] - 1]


def test_every_report_has_the_function(repo):
    start(repo, SLOWED)
    formats = "json", "junit", "tap", "markdown", "html"
    done = repo.gate("check", "--shard", "1/1", *(f"--{each}=../{each}" for each in formats),
                     code=1, env={"GITHUB_ACTIONS": "true"})
    result = by_name(json.loads(repo.read("../json")))["it"]
    named, time = result["profile"]["functions"][0], result["metrics"]["time"]
    assert 0.8 < named["head"] / (time["base"] * time["ratio"]) <= 1
    assert named["base"] < time["base"]
    for text in done.stdout, *(repo.read(f"../{each}") for each in formats[1:]):
        assert "in slowed (program.c:12, changed)" in text
    assert "::error file=program.c,line=12," in done.stdout
    failure = ElementTree.fromstring(repo.read("../junit")).find(".//failure")
    assert "slowed" in failure.get("message")
    assert '<span class="gained"' in repo.read("../html")

    merged = repo.json("merge", "../json", code=1)
    assert by_name(merged)["it"]["profile"] == result["profile"]


@pytest.mark.slow
def test_time_in_a_library_is_charged_to_its_caller(repo):
    start(repo, """
        APART void parse(void) {
            double d;
            for (int i = 0; i < 200000 * CHANGE; i++) sscanf("1.5", "%lg", &d);
        }
        int main(void) { SPIN(1000000); parse(); }
        """)
    named = first(repo.json("check", code=1))
    assert (named["name"], named["callees"]) == ("parse", ["sscanf"])


@pytest.mark.slow
def test_a_function_that_is_called_more_names_who_calls_it(repo):
    start(repo, """
        APART void step(void) { SPIN(1000000); }
        APART void usual(void) { for (int i = 0; i < 4; i++) step(); }
        APART void eager(void) { for (int i = 0; i < 20 * CHANGE; i++) step(); }
        int main(void) { usual(); eager(); }
        """)
    named = first(repo.json("check", code=1))
    assert (named["name"], named["caller"]) == ("step", "eager")


@pytest.mark.slow
def test_threads_and_children_are_followed_and_idle_ones_are_not_blamed(repo):
    start(repo, """
        void *idle(void *unused) { pause(); }
        void *worker(void *unused) { SPIN(1000000 + 20000000 * CHANGE); }
        int main(void)
        {
            pthread_t thread;
            pthread_create(&thread, 0, idle, 0);
            pthread_create(&thread, 0, worker, 0);
            pthread_join(thread, 0);
        }
        """, run="run: ./program | cat; true")
    report = repo.json("check", code=1)
    assert first(report)["name"] == "worker"


@pytest.mark.slow
def test_a_stage_has_only_its_own_functions(repo):
    start(repo, """
        APART void load(void) { SPIN(1000000 + 10000000 * CHANGE); }
        APART void save(void) { SPIN(1000000 + 40000000 * CHANGE); }
        int main(int count, char **words) { count > 1 ? save() : load(); }
        """, run="stages: [{name: a, run: ./program}, {name: b, run: ./program save}]")
    report = repo.json("check", code=1)
    assert [first(report, name)["name"] for name in ("it", "it/a", "it/b")] == [
        "save", "load", "save"]


TEXT = "format: text, figures: [{match: (.*) took (.*), unit: ms}]"


@pytest.mark.slow
def test_a_row_of_any_harness_has_only_its_own_functions(repo):
    start(repo, """
        APART void load(void) { SPIN(20000000 + 60000000 * CHANGE); }
        APART void save(void) { SPIN(20000000 + 60000000 * CHANGE); }
        #define ROW(name) name(), printf(#name " took %d\\n", 20 + 60 * CHANGE), fflush(stdout)
        int main(void) { ROW(load); ROW(save); SPIN(20000000); }
        """, run=f"run: ./program, {TEXT}")
    report = repo.json("check", code=1)
    assert [first(report, f"it/{row}")["name"] for row in ("load", "save")] == ["load", "save"]


@pytest.mark.slow
def test_a_run_of_fixed_length_does_not_blame_another_rows_function(repo):
    start(repo, """
        #include <time.h>
        APART void hash(void) { SPIN(200000); }
        APART void match(void) { SPIN(10000 + 2000000 * CHANGE); }
        APART void unpack(void) { SPIN(200000); }
        int main(void)
        {
            while (clock() < CLOCKS_PER_SEC / 20)
                hash(), match();
            while (clock() < CLOCKS_PER_SEC / 10)
                unpack();
            printf("pack took %d\\nunpack took 20\\n", 21 + 200 * CHANGE);
            fflush(stdout);
            SPIN(2000000);
        }
        """, run=f"run: ./program, {TEXT}")
    profile = by_name(repo.json("check", code=1))["it/pack"]["profile"]
    assert [each["name"] for each in profile["functions"]] == ["match"]
    assert "of the whole run" in profile["note"]


def test_a_harness_that_only_prints_its_figures_is_not_blamed_for_them(repo):
    start(repo, 'int main(void) { printf("row took %d\\n", 20 + 60 * CHANGE); }',
          run=f"run: ./program, {TEXT}")
    profile = by_name(repo.json("check", code=1))["it/row"]["profile"]
    assert "too short" in profile["note"] and not profile["functions"]


LIBRARY = """
#include <benchgate/bench.h>
APART void set_up(void) { SPIN(1000000 + 30000000 * CHANGE); for (int i = 0; i < 99 * CHANGE; i++)
    kept = malloc(9); }
APART void step(void) { SPIN(100 + 2000 * CHANGE); }
APART void copy(void) { for (int i = 0; i < 1 + CHANGE; i++) free(kept = malloc(9)); }
static void row(bg_state *state, void *data) { set_up(); while (bg_next(state)) step(), copy(); }
int main(int argc, char **argv)
{
    bg_suite *suite = bg_suite_new();
    bg_suite_add(suite, "row", row, 0);
    return bg_suite_main(suite, argc, argv);
}
"""


@pytest.mark.slow
def test_a_library_benchmarks_set_up_is_left_out(repo):
    start(repo, LIBRARY, run="run: ./program, format: benchgate",
          keys="thresholds: {metrics: {allocations: 0%}}")
    report = repo.json("check", code=1)
    assert first(report, "it/row")["name"] == "step"
    site, = by_name(report)["it/row"]["memory_profile"]["functions"]
    assert (site["name"], site["base"], site["head"]) == ("copy", 1, 2)


@pytest.mark.slow
def test_the_stages_of_a_library_benchmark_are_not_taken_for_other_rows(repo):
    staged = 'bg_state_stage(state, "a"), step(), bg_state_stage(state, "b"), copy();'
    start(repo, LIBRARY.replace("step(), copy();", staged), run="run: ./program, format: benchgate")
    result = by_name(repo.json("check", code=1))["it/row"]
    assert "whole run" not in result["profile"].get("note", "")
    assert result["profile"]["functions"][0]["head"] <= 1.01 * result["metrics"]["time"]["head"]


@pytest.mark.slow
@pytest.mark.once
def test_a_go_row_is_profiled_though_go_test_strips_it(repo):
    source = """
        package work
        import "testing"
        var x int
        var kept []byte
        func setUp() { for i := 0; i < 1000000 + 30000000 * CHANGE; i++ { x += i } }
        func step() { for i := 0; i < 100 + 5000 * CHANGE; i++ { x += i } }
        func grow() { kept = make([]byte, 100 + 900 * CHANGE) }
        func BenchmarkRow(b *testing.B) {
            setUp()
            b.ResetTimer()
            for i := 0; i < b.N; i++ { step(); grow() }
        }
        """
    repo.write("go.mod", "module example.test/work\n")
    repo.write("suites/core.yaml", """
        thresholds: {metrics: {allocated_bytes: 10%}}
        benchmarks: [{name: go, run: go test -cpu 1 -bench . -benchmem, format: go}]
        """)
    repo.write("work_test.go", source.replace("CHANGE", "0"))
    repo.commit()
    repo.write("work_test.go", source.replace("CHANGE", "1"))
    report = repo.json("check", code=1)
    assert first(report, "go/BenchmarkRow")["name"].endswith("work.step")
    assert first(report, "go/BenchmarkRow", "memory_profile")["name"].endswith("work.grow")


@pytest.mark.slow
@pytest.mark.once
def test_a_pytest_row_is_profiled_without_its_imports(repo):
    source = """
        def at_import():
            sum(range(10000000 * CHANGE))
        def step():
            for _ in range(100 + 3000 * CHANGE):
                pass
        at_import()
        def test_row(benchmark):
            benchmark(step)
        """
    repo.write("suites/core.yaml", """
        benchmarks:
          - name: py
            run: /usr/bin/python3 -B -m pytest --benchmark-json out.json
            format: pytest-benchmark
            output: out.json
        """)
    repo.write(".gitignore", "out.json\n.pytest_cache\n.benchmarks\n")
    repo.write("test_work.py", source.replace("CHANGE", "0"))
    repo.commit()
    repo.write("test_work.py", source.replace("CHANGE", "1"))
    result, = repo.json("check", code=1)["results"]
    names = [each["name"] for each in result["profile"]["functions"]]
    assert names[0] == "step" and "at_import" not in names


def test_the_python_sampler_does_not_sample_itself(folder):
    folder.write("sitecustomize.py", (ROOT / "src/guest/sitecustomize.py").read_text())
    folder.write("work.py", """
        import signal, threading
        def interrupt(thread):
            threading.Thread.native_id = 0
            signal.raise_signal(signal.SIGURG)
        def work():
            signal.raise_signal(signal.SIGURG)
        threading.Thread.native_id = property(interrupt)
        work()
        """)
    folder.run("/usr/bin/python3", "-B", "work.py", env={"PYTHONPATH": str(folder.path)})
    assert "\twork\t" in folder.read("stacks") and "\tinterrupt\t" not in folder.read("stacks")


@pytest.mark.slow
@pytest.mark.parametrize("keys, metric, work", [
    ("", "peak_heap", "for (int i = 0; i < 3000 * CHANGE; i++) kept = malloc(4000);"),
    ("leaks: true", "leaked_bytes", "for (int i = 0; i < 500 * CHANGE; i++) kept = malloc(4000);"),
    ("thresholds: {metrics: {allocations: 10%}}", "allocations",
     "for (int i = 0; i < 200000 * CHANGE; i++) free(kept = malloc(1));"),
    ("", "peak_rss", "if (CHANGE) memset(mmap(0, 99 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), "
                     "1, 99 << 20);"),
])
def test_a_memory_failure_names_the_call_site(repo, keys, metric, work):
    start(repo, f"""
        APART void grows(void) {{ {work} }}
        APART void passing(void) {{ for (int i = 0; i < 1000; i++) free(kept = malloc(4 << 20)); }}
        int main(void) {{ grows(); passing(); }}
        """, keys=f"advisory: [time]\nmax_runs: 14\n{keys}")
    result = by_name(repo.json("check", code=1))["it"]
    assert "profile" not in result and result["memory_profile"]["metric"] == metric
    assert [each["name"] for each in result["memory_profile"]["functions"]] == ["grows"]


@pytest.mark.slow
@pytest.mark.parametrize("flags, advice", [("-s", "has no symbols"), ("", "debug information")])
def test_without_symbols_the_verdict_stands_and_a_note_helps(repo, flags, advice):
    start(repo, SLOWED, flags=flags)
    profile = by_name(repo.json("check", code=1))["it"]["profile"]
    assert advice in profile["note"]
    assert [each["name"] for each in profile["functions"]][:1] == ([] if flags else ["slowed"])


@pytest.mark.slow
def test_an_installed_program_without_symbols_is_not_said_to_call_itself(repo):
    repo.write("../tool.c", HELPERS + "int main(int n, char **v) { long k = atol(v[1]); SPIN(k); }")
    repo.run("cc", "-O1", "-s", "-o", "../tool", "../tool.c")
    for steps in 1000000, 50000000:
        repo.commit()
        repo.write("steps", str(steps))
        repo.write("suites/core.yaml",
                   f"benchmarks: [{{name: it, run: 'read n <steps; {repo.path}/../tool $n'}}]")
    profile = by_name(repo.json("check", code=1))["it"]["profile"]
    assert not profile["functions"] and "the gain is in tool, but in no function" in profile["note"]


@pytest.mark.once
def test_where_tracing_is_refused_the_verdict_stands(repo):
    start(repo, SLOWED)
    repo.write("../refuse.c", "long ptrace(void) { return -1; }")
    repo.run("cc", "-shared", "-o", "../refuse.so", "../refuse.c")
    report = repo.json("check", code=1, env={"LD_PRELOAD": str(repo.path.parent / "refuse.so")})
    profile = by_name(report)["it"]["profile"]
    assert "allow ptrace" in profile["note"] and not profile["functions"]


@pytest.mark.parametrize("head, flags, code", [(0, (), 0), (1, ("--no-explain",), 1)])
def test_nothing_is_profiled_unless_it_fails_and_that_is_wanted(repo, head, flags, code):
    start(repo, SLOWED, head=head, keys="thresholds: {time: 200%}",
          run="run: ./program; echo $BENCHGATE_PROFILE >>$HOME/runs")
    assert "profile" not in by_name(repo.json("check", *flags, code=code))["it"]
    assert not (repo.home / "runs").read_text().strip()


@pytest.mark.slow
def test_a_deadline_ends_profiling_and_not_the_verdict(repo):
    start(repo, SLOWED, run="run: './program; test -z \"$BENCHGATE_PROFILE\" || sleep 600'",
          keys="teardown: touch $HOME/ended")
    result = by_name(repo.json("check", "--deadline", "15s", code=1))["it"]
    assert result["verdict"] == "regressed" and "no more time" in result["profile"]["note"]
    assert "run `benchgate explain it --against " in result["profile"]["note"]
    assert (repo.home / "ended").exists()


def test_explain_goes_deeper_and_says_where_the_builds_are(repo):
    start(repo, SLOWED)
    done = repo.gate("explain", "it", "--json", "../json", "--folded", "../folded")
    functions = by_name(json.loads(repo.read("../json")))["it"]["profile"]["functions"]
    assert functions[0]["name"] == "slowed" and "steady" in [each["name"] for each in functions]
    built = done.stdout.split("The base is built in ")[1].splitlines()[0]
    assert (repo.path / built / "program").exists()
    head = dict(line.rsplit(" ", 1)
                for line in repo.read("../folded/it.time.head.folded").splitlines())
    assert int(head["program;main;slowed"]) == pytest.approx(1000 * functions[0]["head"], rel=0.02)
    assert "program;main;steady " in repo.read("../folded/it.time.base.folded")


def test_explain_refuses_a_name_that_nothing_has(repo):
    start(repo, SLOWED)
    assert "its" in repo.gate("explain", "its", code=2).stderr


@pytest.mark.slow
def test_a_functions_name_stays_text(repo):
    start(repo, 'APART void slowed(void) __asm__("\\"<b>&x\\"");' + SLOWED, flags="")
    repo.gate("check", "--html", "../html", "--junit", "../junit", code=1)
    assert "&lt;b&gt;&amp;x" in repo.read("../html") and "<b>&x" not in repo.read("../html")
    assert "<b>&x" in ElementTree.fromstring(repo.read("../junit")).find(".//failure").text


@pytest.mark.slow
@pytest.mark.parametrize("service", ["./program", "/usr/bin/python3 server.py"])
def test_a_profile_looks_into_the_service(repo, service):
    repo.write("server.py", """
        import os, socket
        def answer():
            for _ in range(1000 + 5000000 * ("* 1)" in open("program.c").read())):
                pass
        server = socket.create_server(("127.0.0.1", int(os.environ["BENCHGATE_PORT"])))
        while True:
            with server.accept()[0]:
                answer()
        """)
    start(repo, """
        #include <netinet/in.h>
        APART void answer(void) { SPIN(1000 + 30000000 * CHANGE); }
        int main(int count, char **words)
        {
            struct sockaddr_in at = {AF_INET, htons(atoi(getenv("BENCHGATE_PORT"))),
                                     htonl(INADDR_LOOPBACK)};
            int fd = socket(AF_INET, SOCK_STREAM, 0), client;
            if (count > 1)
                return connect(fd, (void *)&at, sizeof at) || read(fd, &client, 1);
            setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &count, sizeof count);
            bind(fd, (void *)&at, sizeof at), listen(fd, 9);
            while ((client = accept(fd, 0, 0)) >= 0)
                answer(), close(client);
        }
        """, run=f"run: ./program ask, service: {service}")
    assert first(repo.json("check", code=1))["name"] == "answer"


@pytest.mark.slow
@pytest.mark.once
def test_node_is_profiled_and_leaves_no_files(repo):
    source = """
        function steady() { let x = 0; for (let i = 0; i < 1e7; i++) x = x * 31 + i | 0; return x }
        function slowed() { let x = 0; for (let i = 0; i < STEPS; i++) x = x * 7 + i | 0; return x }
        console.log(steady(), slowed())
        """
    repo.write("suites/core.yaml", "benchmarks: [{name: it, run: node work.js}]")
    repo.write("work.js", source.replace("STEPS", "1"))
    repo.commit()
    repo.write("work.js", source.replace("STEPS", "2e8"))
    named = first(repo.json("check", "--runs", "12", code=1))
    assert (named["name"], named["file"], named["line"]) == ("slowed", "work.js", 2)
    assert repo.git("status", "--short") == "M work.js"
