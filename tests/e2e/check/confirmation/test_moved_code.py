"""The verdict `layout`. These programs look at their own address, so any CPU shows the effect."""
import pytest

from scratch import by_name

pytestmark = [pytest.mark.slow, pytest.mark.once]

PROGRAM = """
__asm__(".text; .p2align 6; .skip {shift}");
volatile long sink, steps = {steps};
__attribute__((noinline)) void spin(void)
{{
    for (long left = steps * ((long)spin % 64 ? 8 : 1); left; left--)
        sink = {body};
}}
int main(void) {{ for (int call = 0; call < {calls}; call++) spin(); }}
"""
USUAL = {"shift": 0, "steps": 6000000, "body": "left", "calls": 1}
BUILD = "cc -O1 -g -fno-toplevel-reorder -o program program.c"


def check(repo, *flags, code, build=BUILD, **change):
    repo.write(".gitignore", "/program\n")
    # Twice the time is the line, so that noise cannot cross it.
    repo.write("suites/core.yaml", f"build: {build}\nthresholds: {{time: 100%, warn: 90%}}\n"
                                   "benchmarks: [{name: it, run: ./program}]")
    repo.write("program.c", PROGRAM.format(**USUAL))
    repo.commit()
    repo.write("program.c", PROGRAM.format(**USUAL | {"shift": 16} | change))
    return by_name(repo.json("check", *flags, code=code))["it"]


@pytest.mark.parametrize("flags, build", [((), BUILD), (("--no-explain",), BUILD),
                                          ((), BUILD.replace("-g", "-s"))])
def test_code_that_only_moved_warns_and_says_how_to_pin_it(repo, flags, build):
    result = check(repo, *flags, code=0, build=build)
    time = result["metrics"]["time"]
    assert (result["verdict"], result["status"], time["verdict"]) == ("layout", "warn", "layout")
    assert "only moved in memory" in time["reason"] and "-falign-functions=64" in time["reason"]
    assert time["ratio"] > 2  # That is what the project's own build gives.
    assert repo.git("status", "--short") == "M program.c"


def test_cargo_build_is_not_taken_for_go_build(repo):
    result = check(repo, code=0, build=f"true cargo build && {BUILD}")
    assert "RUSTFLAGS" in result["metrics"]["time"]["reason"]


def test_strict_fails_it_like_other_warnings(repo):
    assert check(repo, "--strict", code=1)["verdict"] == "layout"


@pytest.mark.parametrize("change", [{"calls": 6}, {"steps": 36000000},
                                    {"body": "sink * left + sink / 3 + 7"}])
def test_a_real_change_that_also_moves_the_code_fails(repo, change):
    result = check(repo, code=1, **change)
    assert result["verdict"] == "regressed" and "could not be tested" not in str(result)


@pytest.mark.parametrize("build", [f"/usr/bin/{BUILD}", BUILD.replace("-O1", "-Os"),
                                   f"'! command -v cc | grep aligning && {BUILD}'"])
def test_there_is_no_proof_where_the_alignment_does_not_take_effect(repo, build):
    result = check(repo, code=1, build=build)
    assert result["verdict"] == "regressed" and "could not be tested" in str(result["notes"])


@pytest.mark.may_be_undecided
def test_bisect_passes_over_a_commit_that_only_moved_the_code(repo):
    check(repo, "--runs", "1", code=0)
    good = repo.git("rev-parse", "HEAD")
    repo.commit("Move it")
    repo.write("program.c", PROGRAM.format(**USUAL | {"shift": 16, "calls": 6}))
    culprit = repo.commit("Call it more often")
    assert repo.json("bisect", "it", "--good", good)["culprit"] == culprit


GO = """
    package work
    import ("fmt"; "os"; "reflect"; "strconv"; "testing")
    var sink int
    //go:noinline
    func spin(steps int) { for i := 0; i < steps; i++ { sink += i } }
    func offset() int { return int(reflect.ValueOf(spin).Pointer() % 64) }
    func TestOffset(t *testing.T) { fmt.Println(offset()) }
    func BenchmarkSpin(b *testing.B) {
        steps := 1000
        if strconv.Itoa(offset()) != os.Getenv("FAST_OFFSET") { steps *= 8 }
        for i := 0; i < b.N; i++ { spin(steps) }
    }
    """


def test_go_is_moved_back_whatever_its_version(repo):
    repo.write("go.mod", "module example.test/work\n")
    repo.write("work_test.go", GO)
    repo.write("suites/core.yaml", """
        thresholds: {time: 100%, warn: 90%}
        benchmarks: [{name: go, run: go test -run '^$' -cpu 1 -bench ., format: go}]
        """)
    repo.commit()
    repo.env["FAST_OFFSET"] = repo.run("go", "test", "-run", "Offset").stdout.split()[0]
    repo.write("a_test.go", "package work\nvar count int\nfunc init() { count++ }\n")
    report = repo.json("check")
    result, = report["results"]
    assert "warnings" not in report
    assert result["verdict"] == "layout" and "funcalign" in result["metrics"]["time"]["reason"]


def test_go_code_is_moved_back_together_with_the_benchmark_that_calls_it(repo):
    """The benchmark's own loop gains most, but the function before it has moved too."""
    repo.write("go.mod", "module example.test/work\n")
    repo.write("work.go", """
        package work
        var sink int
        //go:noinline
        func spin(steps int) { for i := 0; i < steps; i++ { sink += i } }
        """)
    repo.write("work_test.go", """
        package work
        import ("fmt"; "os"; "reflect"; "strconv"; "testing")
        func offset() int { return int(reflect.ValueOf(spin).Pointer() % 64) }
        func TestOffset(t *testing.T) { fmt.Println(offset()) }
        func BenchmarkSpin(b *testing.B) {
            steps := 1000
            if strconv.Itoa(offset()) != os.Getenv("FAST_OFFSET") { steps *= 8 }
            for i := 0; i < b.N; i++ {
                spin(2 * steps)
                for j := 0; j < 2 * steps; j++ { sink += j / (steps + 1) }
            }
        }
        """)
    repo.write("suites/core.yaml", """
        thresholds: {time: 100%, warn: 90%}
        benchmarks: [{name: go, run: go test -run '^$' -cpu 1 -bench ., format: go}]
        """)
    repo.commit()
    repo.env["FAST_OFFSET"] = repo.run("go", "test", "-run", "Offset").stdout.split()[0]
    repo.write("a.go", "package work\nvar count int\nfunc init() { count++ }\n")
    assert repo.json("check")["results"][0]["verdict"] == "layout"
