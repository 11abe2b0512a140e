"""What `init` makes of a project's files.

Most tests have no tool on the PATH. The slow ones have the real CMake, Meson and Cargo, but those
refuse to compile. Either way, every trial fails at once.
"""
import os
import shutil
import signal
import subprocess

import pytest

from scratch import BENCHGATE
from test_init import written

GBENCH = " --benchmark_format=json --benchmark_min_time=0.05"
SOURCE = "#include <benchmark/benchmark.h>\nvoid f(benchmark::State &) {}\n"
GO_TEST = "func BenchmarkX(b *testing.B) {}\n"
PY_TEST = "def test_x(\n    data,\n    benchmark,\n):\n    benchmark(int)\n"
CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(foo CXX)\n"
MESON = "project('foo', 'cpp')\n"
PACKAGES = ":${BENCHGATE_ROOT}/.benchgate-packages"
PLAIN = "int main() {}\n"


def crate(name, manifest="", place=""):
    return {f"{place}Cargo.toml": f'[package]\nname = "{name}"\nversion = "0.1.0"\n{manifest}',
            f"{place}src/lib.rs": ""}


def uses(dependency):
    return f"[dev-dependencies]\n{dependency}\n"


CRITERION = crate("a", uses('criterion = "0.5"'))


def write(folder, files):
    for path, content in files.items():
        folder.write(path, content)


@pytest.fixture
def guess(folder):
    def run(files, *command):
        write(folder, files)
        folder.gate("init", "--", *command, env={"PATH": "/nowhere"})
        return written(folder)
    return run


@pytest.fixture
def tools(folder):
    """Lets the build tools answer questions, with a TMPDIR that must be left empty."""
    scratch = folder.home / "scratch"
    scratch.mkdir()
    for tool, question in ("cmake", f"*{scratch}*"), ("meson", f"*{scratch}*"), ("cargo", "meta*"):
        real = shutil.which(tool, path=os.defpath) or shutil.which(tool)
        folder.write(f"../home/bin/{tool}",
                     f'#!/bin/sh\ncase "$*" in {question}) exec {real} "$@";; esac\nexit 1\n',
                     executable=True)
    folder.env |= {"PATH": f"{folder.home}/bin:{folder.env['PATH']}", "TMPDIR": str(scratch)}
    yield
    assert not list(scratch.iterdir())


@pytest.fixture
def ask(folder, tools):
    """Like `guess`, with the build tools. They must leave nothing in the project."""
    def run(files, *command):
        write(folder, files)
        before = set(folder.path.rglob("*"))
        assert "warning" not in folder.gate("init", "--", *command).stderr
        assert {path.name for path in set(folder.path.rglob("*")) - before} == {"suites",
                                                                                "core.yaml"}
        return written(folder)
    return run


def runs(suite):
    return [each["run"] for each in suite["benchmarks"]]


def test_each_go_module_with_benchmarks_gets_an_entry(guess):
    suite = guess({"go.mod": "", "a/b/c/d/e/x_test.go": GO_TEST, "idle/go.mod": "",
                   "my sub/go.mod": "", "my sub/x_test.go": GO_TEST})
    assert [(each["name"], each.get("dir")) for each in suite["benchmarks"]] == [
        ("go", None), ("go-my-sub", "my sub")]
    assert suite["build"] == "go build ./... && (cd './my sub' && go build ./...)"
    assert runs(suite)[0] == "go test -run '^$' -bench . -benchmem -benchtime 100ms ./..."
    assert suite["min_decided"] == "80%"


@pytest.mark.parametrize("command, drive", [
    ((), "always"), (("go", "test", "-bench", "."), "always"), (("./x", "-test.bench=."), None)])
def test_a_baseline_is_not_of_the_go_tool(guess, command, drive):
    entry, = guess({"go.mod": "", "x_test.go": GO_TEST}, *command)["benchmarks"]
    assert (entry["format"], entry.get("drive")) == ("go", drive)


@pytest.mark.parametrize("place", ["vendor/a", "a/testdata", "_old", ".hidden"])
def test_what_go_passes_over_is_no_benchmark(guess, place):
    assert guess({"go.mod": "", f"{place}/x_test.go": GO_TEST})["benchmarks"][0]["advisory"]


@pytest.mark.slow
@pytest.mark.parametrize("files, options, programs", [
    ({"CMakeLists.txt": "add_executable(x e.cc)\ntarget_link_libraries(x lib benchmark_main)"},
     "", ["x"]),
    ({"CMakeLists.txt": "find_package(benchmark REQUIRED)\nADD_EXECUTABLE (\n x # why\n e.cc)\n"
                        "#[[\nadd_executable(y b.cc)]]\n"
                        "target_link_libraries(x PRIVATE benchmark::benchmark)"}, "", ["x"]),
    ({"CMakeLists.txt": "add_executable(x b.cc)\nadd_executable(y b.cc)\nadd_executable(z m.cc)\n"
                        "target_link_libraries(z benchmark)"}, "", ["x", "y"]),
    ({"CMakeLists.txt": 'option(FOO_PERF "" OFF)\noption(FOO_TESTS "" OFF)\n'
                        'option(FOO_ALL "" ON)\nif(FOO_TESTS)\nendif()\n'
                        "if(FOO_PERF AND FOO_ALL)\nadd_subdirectory(perf)\nendif()",
      "perf/CMakeLists.txt": "add_executable(${PROJECT_NAME}_perf ../b.cc)"},
     " -DFOO_PERF=ON", ["perf/foo_perf"]),
    ({"CMakeLists.txt": "if(NOT BUILD_BENCHMARKS)\nreturn()\nendif()\nadd_executable(x b.cc)"},
     " -DBUILD_BENCHMARKS=ON", ["x"]),
    ({"CMakeLists.txt": 'option(A_TESTS "" OFF)\noption(DEVELOPER_MODE "" OFF)\n'
                        'if(DEVELOPER_MODE)\noption(SKIP_BENCHMARKS "" ON)\n'
                        "if(NOT SKIP_BENCHMARKS)\nadd_executable(x b.cc)\nendif()\nendif()"},
     " -DDEVELOPER_MODE=ON -DSKIP_BENCHMARKS=OFF", ["x"]),
    ({"CMakeLists.txt": 'option(BENCHMARK_ENABLE_LTO "" OFF)\noption(SYSTEM_BENCHMARK "" OFF)\n'
                        'option(SPEED "Build the benchmarks" OFF)\n'
                        "if(SPEED)\nadd_executable(x b.cc)\nendif()"}, " -DSPEED=ON", ["x"]),
    ({"CMakeLists.txt": "set(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)\ninclude(Helpers)\n"
                        "file(GLOB all perf/*.cc)\nforeach(one IN LISTS all)\n"
                        "add_perf(${one})\nendforeach()",
      "cmake/Helpers.cmake": "function(add_perf file)\nget_filename_component(n ${file} NAME_WE)\n"
                             "add_executable(bm_${n} ${file})\nendfunction()",
      "perf/a.cc": SOURCE, "perf/b.cc": SOURCE}, "", ["bm_a", "bm_b"]),
    ({"CMakeLists.txt": "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)\nif(WIN32)\n"
                        "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY w)\nendif()\nadd_executable(x b.cc)"},
     "", ["bin/x"]),
    ({"CMakeLists.txt": "add_executable(x b.cc)\nadd_subdirectory(third_party/b)",
      "third_party/b/CMakeLists.txt": "add_executable(theirs ../../b.cc)"}, "", ["x"]),
])
def test_cmake_targets(ask, files, options, programs):
    suite = ask(files | {"CMakeLists.txt": CMAKE + files["CMakeLists.txt"],
                         "b.cc": SOURCE, "m.cc": PLAIN, "e.cc": ""})
    assert runs(suite) == [f"build/bench/{program}{GBENCH}" for program in programs]
    assert f"=Release{options} && " in suite["build"]
    assert suite["build"].endswith(" --target " + " ".join(p.split("/")[-1] for p in programs))


@pytest.mark.slow
def test_cmake_gives_programs_of_every_kind(ask):
    suite = ask({"CMakeLists.txt": CMAKE + "enable_language(C)\nfind_package(benchgate REQUIRED)\n"
                 "add_executable(own own.c)\ntarget_link_libraries(own benchgate::benchgate)\n"
                 "add_executable(speed bench/speed.cc)\nadd_executable(tool m.cc)\n"
                 'add_executable(t t.cc)\noption(FOO_BENCH "" OFF)\n'
                 "if(FOO_BENCH)\nadd_executable(x b.cc)\nendif()",
                 "own.c": "int main(int c, char **v) { return bg_suite_main(s, c, v); }\n",
                 "t.cc": 'TEST_CASE("a") {\nBENCHMARK("a") {};\n}\n',
                 "bench/speed.cc": PLAIN, "m.cc": PLAIN, "b.cc": SOURCE})
    assert {each["name"]: each.get("format") for each in suite["benchmarks"]} == {
        "own": "benchgate", "speed": None, "t": "catch2", "x": "gbench"}
    assert suite["build"].count("-DFOO_BENCH=ON") == 1
    assert "--target own t x" in suite["build"] and "--target speed" in suite["build"]


@pytest.mark.slow
@pytest.mark.parametrize("place, program", [("${CMAKE_SOURCE_DIR}/out", "out/speed"),
                                            ("${CMAKE_BINARY_DIR}/../out", "build/out/speed")])
def test_a_cmake_program_is_run_from_where_it_is_put(ask, place, program):
    suite = ask({"CMakeLists.txt": CMAKE + "add_executable(x b.cc)\nset_target_properties(x "
                 f"PROPERTIES OUTPUT_NAME speed RUNTIME_OUTPUT_DIRECTORY {place})",
                 "b.cc": SOURCE, "out/kept": ""})
    assert runs(suite) == [program + GBENCH] and suite["build"].endswith(" --target x")


@pytest.mark.slow
def test_a_program_that_only_links_the_library_is_no_benchmark(folder, tools):
    write(folder, {"CMakeLists.txt": CMAKE + "add_executable(z m.cc)\n"
                   "target_link_libraries(z benchmark)", "m.cc": PLAIN, "b.cc": SOURCE})
    assert "b.cc looks like a benchmark, but no program" in folder.gate("init").stderr
    assert written(folder)["benchmarks"][0]["advisory"]


def test_a_project_with_no_benchmarks_source_is_not_configured(guess):
    assert guess({"CMakeLists.txt": CMAKE, "m.cc": PLAIN})["benchmarks"][0]["advisory"]


@pytest.mark.slow
@pytest.mark.parametrize("option, test, setting", [
    ("'boolean', value: false", "", "true"),
    ("'feature', value: 'disabled'", ".enabled()", "enabled"),
])
def test_meson_targets(ask, option, test, setting):
    suite = ask({"meson.build": MESON + "executable('tool', 'm.cc')\n"
                 f"if get_option('benchmarks'){test}\nsubdir('perf')\nendif\n",
                 "meson_options.txt": f"option('benchmarks',\n type: {option})\n",
                 "perf/meson.build": "all = files(\n'b.cc')\nforeach name : ['speed']\n"
                                     "executable(name, all)\nendforeach\n",
                 "perf/b.cc": SOURCE, "m.cc": PLAIN})
    assert runs(suite) == ["build/bench/perf/speed" + GBENCH]
    assert f" -Dbenchmarks={setting} " in suite["build"]
    assert suite["build"].endswith(" ./perf/speed:executable")


@pytest.mark.parametrize("files, command, tool", [
    ({"CMakeLists.txt": CMAKE}, [], "cmake"),
    ({"meson.build": MESON}, [], "meson"),
    (CRITERION, [], "cargo"),
    (CRITERION, ["cargo", "bench"], "cargo"),
])
def test_a_missing_tool_is_named_and_nothing_is_guessed(folder, files, command, tool):
    write(folder, files | {"b.cc": SOURCE})
    errors = folder.gate("init", "--", *command, code=2, env={"PATH": "/nowhere"}).stderr
    assert f"Install {tool}, and run init again" in errors
    assert not (folder.path / "suites").exists()


def test_every_harness_gets_an_entry(guess):
    suite = guess({"go.mod": "module a\n", "a_test.go": "func BenchmarkA(b *testing.B) {}\n",
                   "Makefile": "bm: b.cc\n\tc++ -o bm b.cc -lbenchmark\n", "b.cc": SOURCE})
    assert [each["format"] for each in suite["benchmarks"]] == ["gbench", "go"]
    assert suite["build"] == "make bm && go build ./..."


def test_a_harness_further_down_does_not_stand_in_for_a_missing_tool(folder):
    write(folder, {"CMakeLists.txt": CMAKE, "b.cc": SOURCE, "tools/test_a.py": PY_TEST})
    assert "Install cmake" in folder.gate("init", code=2, env={"PATH": "/nowhere"}).stderr
    assert not (folder.path / "suites").exists()


@pytest.mark.parametrize("files, command", [({"test_a.py": PY_TEST}, []), ({}, ["build/bench/x"])])
def test_a_missing_tool_only_warns_beside_another_harness_or_a_command(folder, files, command):
    write(folder, files | {"CMakeLists.txt": CMAKE, "b.cc": SOURCE})
    done = folder.gate("init", "--", *command, env={"PATH": "/nowhere"})
    assert "warning: cmake is not on the PATH" in done.stderr and written(folder)


@pytest.mark.slow
@pytest.mark.parametrize("files, words", [
    ({"CMakeLists.txt": CMAKE + 'set("'}, "Parse error"),
    ({"CMakeLists.txt": CMAKE + 'option(FOO_BENCH "" OFF)\nif(FOO_BENCH)\n'
                                'message(FATAL_ERROR "last words")\nendif()'}, "last words"),
    ({"CMakeLists.txt": CMAKE + "add_subdirectory(lib)", ".gitmodules": "path = lib\n"},
     "git submodule update"),
    ({"meson.build": MESON + "error('last words')"}, "last words"),
    ({"Cargo.toml": "[package"}, "failed to parse manifest"),
])
def test_a_tool_that_fails_is_quoted_and_nothing_is_guessed(folder, tools, files, words):
    write(folder, files | {"b.cc": SOURCE})
    (folder.path / "lib").mkdir()
    errors = folder.gate("init", code=2).stderr
    assert words in errors and "\u2502 " in errors and "benchgate init -- COMMAND" in errors
    assert not (folder.path / "suites").exists()


@pytest.mark.slow
def test_what_configuring_leaves_among_the_sources_is_named(repo, tools):
    write(repo, {"CMakeLists.txt": CMAKE + "add_executable(x b.cc)\n"
                 'file(WRITE ${CMAKE_SOURCE_DIR}/version.h "")', "b.cc": SOURCE})
    assert ".gitignore:\n  /version.h\n" in repo.gate("init").stdout


@pytest.mark.parametrize("stop", ["interrupt", "deadline"])
def test_a_tool_is_stopped_with_init(folder, tools, stop):
    write(folder, {"CMakeLists.txt": CMAKE, "b.cc": SOURCE})
    folder.write("../home/bin/cmake", "#!/bin/sh\necho $$ >started\nexec sleep 600\n")
    if stop == "deadline":
        assert "deadline" in folder.gate("init", "--deadline", "200ms", code=2).stderr
    else:
        os.mkfifo(folder.path / "started")
        with subprocess.Popen([BENCHGATE, "init"], cwd=folder.path, env=folder.env) as gate:
            tool = int(folder.read("started"))
            gate.terminate()
        assert gate.returncode == -signal.SIGTERM and not os.path.exists(f"/proc/{tool}")
    assert not (folder.path / "suites").exists()


MEMBER = crate("perf", uses('criterion = "0.5"'), "perf/")
WORKSPACE = '[workspace]\nmembers = ["perf"]\n'


@pytest.mark.slow
@pytest.mark.parametrize("files, run, harness, env", [
    (CRITERION, "cargo bench", "criterion", None),
    (crate("a", WORKSPACE) | MEMBER, "cargo bench --workspace", "criterion", None),
    ({"Cargo.toml": WORKSPACE} | MEMBER, "cargo bench", "criterion", None),
    (crate("a") | MEMBER, "cargo test --release --quiet", None, None),
    (crate("a") | {"benches/a.rs": "#[bench]\n"}, "cargo bench", "libtest",
     {"RUSTC_BOOTSTRAP": "1"}),
    (crate("a", uses('d = {package = "divan", version = "0.1"}')), "cargo bench", "divan", None),
    (crate("a", uses('criterion = {package = "codspeed-criterion-compat", version = "4"}')),
     "cargo bench", "criterion", None),
    (crate("a", uses('codspeed-divan-compat = "4"')), "cargo bench", "divan", None),
    (crate("a", uses('codspeed-bencher-compat = "4"')), "cargo bench", "libtest", None),
    (crate("a", uses('iai-callgrind = "0.14"')), "cargo bench", "gungraun", None),
])
def test_cargo_harnesses(ask, files, run, harness, env):
    suite = ask(files)
    assert runs(suite) == [run]
    assert (suite["benchmarks"][0].get("format"), suite.get("env")) == (harness, env)
    assert ("drive" in suite["benchmarks"][0]) == (harness == "criterion")


@pytest.mark.slow
def test_each_harness_of_a_crate_gets_its_own_targets(ask):
    suite = ask(crate("a", uses('criterion = "0.5"\ndivan = "0.1"')) | {
        "benches/a.rs": "use criterion::*;", "benches/b.rs": "fn main() { divan::main(); }",
        "benches/c.rs": "use criterion::*;", "benches/own.rs": "fn main() { Instant::now(); }"})
    assert {each["run"]: each.get("format") for each in suite["benchmarks"]} == {
        "cargo bench --bench a --bench c": "criterion", "cargo bench --bench b": "divan",
        "cargo bench --bench own": None}


@pytest.mark.slow
@pytest.mark.parametrize("command, harness, output", [
    ("cargo bench --bench a -- x", "criterion", "target/criterion"),
    ("cargo bench -- --output-format bencher", "libtest", None),
    ("make speed", "criterion", None),
])
def test_a_cargo_commands_words_give_its_format(ask, command, harness, output):
    entry, = ask(CRITERION | {"Makefile": "speed:\n\t@cargo bench\n"}, command)["benchmarks"]
    assert (entry["run"], entry["format"], entry.get("output")) == (command, harness, output)


@pytest.mark.slow
def test_cargo_codspeed_becomes_cargo_bench(ask):
    suite = ask(crate("a", uses('codspeed-criterion-compat = "4"')), "cargo codspeed run -p a")
    assert (suite["build"], runs(suite), suite["benchmarks"][0]["format"]) == (
        "cargo bench -p a --no-run", ["cargo bench -p a"], "criterion")


@pytest.mark.parametrize("makefile, build, program", [
    ("LIBS = -lbenchmark\nbench: bm\n\t./bm\nbm: $(OBJECTS)\n\t$(CXX) -o $@ $^ \\\n $(LIBS)\n",
     "make bm", "./bm"),
    ("OUT := out/speed\nperf: b.cc\n\tc++ b.cc -o $(OUT)\nb.o: b.cc\n\tc++ -c -o $@ $<\n",
     "make perf", "out/speed"),
    ("LDLIBS = -lbenchmark\nb: b.o\n", "make b", "./b"),
])
def test_makefile_targets(guess, makefile, build, program):
    suite = guess({"Makefile": makefile, "b.cc": SOURCE})
    assert (suite["build"], runs(suite)) == (build, [program + GBENCH])


@pytest.mark.parametrize("files, words", [
    ({"setup.py": "extras_require={'test': ['pytest-benchmark']}"}, "--benchmark-only"),
    ({"requirements/test.txt": "pytest_benchmark", "Makefile": "test:\n"}, "--benchmark-only"),
    ({"tests/perf/test_a.py": PY_TEST, "tests/perf/more/test_b.py": PY_TEST,
      "tests/test_c.py": "def test_c(): pass"}, "tests/perf --benchmark-only"),
    ({"perf/bench_a.py": PY_TEST}, "perf/bench_a.py --benchmark-only"),
    ({"pyproject.toml": 'a = "pytest-benchmark"\naddopts = [\n  "--benchmark-disable",\n'
                        '  # "--cov",\n]\nother = "-n 4"\n'},
     "--benchmark-only --benchmark-enable"),
    ({"tox.ini": "deps = pytest-benchmark\n[pytest]\naddopts =\n  --cov=x\n  -n auto\n"},
     "--benchmark-only --no-cov -n 0"),
    ({"setup.cfg": "pytest-benchmark\naddopts = --benchmark-disable-gc -m 'not benchmark'\n"},
     "--benchmark-only -m ''"),
])
def test_pytest(guess, files, words):
    assert guess(files)["benchmarks"] == [{
        "name": "pytest", "run": f"python3 -m pytest {words} --benchmark-json .benchmarks.json",
        "env": {"PYTHONPATH": "${BENCHGATE_ROOT}" + PACKAGES},
        "format": "pytest-benchmark", "output": ".benchmarks.json"}]


@pytest.mark.parametrize("command", [[], ["python3", "work.py"], ["installed-tool", "data"]])
@pytest.mark.parametrize("place", ["src", "lib"])
def test_python_imports_each_commits_own_code_and_packages(guess, place, command):
    suite = guess({f"{place}/p/__init__.py": "", "test_a.py": PY_TEST, "pyproject.toml": ""},
                  *command)
    assert suite["benchmarks"][0]["env"] == {"PYTHONPATH": "${BENCHGATE_ROOT}/" + place + PACKAGES}
    assert suite["build"] == '"$BENCHGATE_PROGRAM" requirements'


def test_a_stray_script_in_src_does_not_hide_a_flat_package(guess):
    suite = guess({"p/__init__.py": "", "src/make_tables.py": "", "test_a.py": PY_TEST})
    assert suite["benchmarks"][0]["env"] == {"PYTHONPATH": "${BENCHGATE_ROOT}" + PACKAGES}


@pytest.mark.parametrize("command", ["npm run speed", "node work.js"])
def test_a_command_of_a_package_gets_its_install_and_not_its_makefile(guess, command):
    suite = guess({"package.json": '{"main": "dist/a.js", "scripts": {"build": "tsc"}}',
                   "Makefile": "docs:\n"}, command)
    assert suite["build"] == "npm install && npm run build"


@pytest.mark.parametrize("files, run", [
    ({"pyproject.toml": "[tool.pytest.ini_options]\n"}, "python3 -m pytest -q"),
    ({"setup.py": "", "tests/__init__.py": ""}, "python3 -m unittest -q"),
    ({"package.json": '{"scripts": {"test": "node t.js"}}'}, "npm test --silent"),
])
def test_the_tests_of_a_package_stand_in(guess, files, run):
    entry, = guess(files)["benchmarks"]
    assert (entry["run"], entry["advisory"]) == (run, True)


MARKED = "import pytest\n@pytest.mark.benchmark\ndef test_x():\n    pass\n"
CODSPEED = {"pyproject.toml": '[dependency-groups]\nb = ["pytest-codspeed", "pytest-benchmark"]\n'}


@pytest.mark.parametrize("files, words", [
    (CODSPEED | {"bench/test_a.py": MARKED, "tests/test_b.py": "def test_benchmark(): pass"},
     "bench --codspeed"),
    (CODSPEED | {"b.py": "pytestmark = [\n    pytest.mark.benchmark(),\n]\ndef test_b(): pass"},
     "b.py --codspeed"),
    (CODSPEED | {"b/test_a.py": "def test_a(benchmark: Fixture) -> None:\n    helper(benchmark)",
                 "c/test_a.py": MARKED.replace("benchmark", "benchmark_data"),
                 "tox.ini": "[pytest]\naddopts = --cov=x\n"}, "b --codspeed --no-cov"),
    ({".github/workflows/b.yml": "run: pip install pytest-codspeed", "b/test_a.py": MARKED},
     "b --codspeed"),
    ({"b/test_a.py": PY_TEST.replace("benchmark", "codspeed_benchmark")}, "b --codspeed"),
    ({"b/test_a.py": "from pytest_codspeed import BenchmarkFixture\n" + PY_TEST}, "b --codspeed"),
    (CODSPEED | {"b/test_a.py": MARKED, "core/pyproject.toml": "[project]\n",
                 "core/b/test_a.py": PY_TEST}, "b --codspeed"),
])
def test_pytest_codspeed(guess, files, words):
    assert guess(files)["benchmarks"] == [
        {"name": "pytest", "run": f"python3 -m pytest {words}", "format": "pytest-codspeed",
         "env": {"PYTHONPATH": "${BENCHGATE_ROOT}" + PACKAGES}}]


@pytest.mark.parametrize("files", [
    {"a/test_a.py": MARKED},
    {"a/b/tool.py": "def run(benchmark):\n    benchmark(1)\ndef test_run():\n    pass\n"},
    {"a/test_a.py": PY_TEST.replace("benchmark,", "benchmark: bool = False,")},
    {"a/test_a.py": '@pytest.mark.parametrize("data, benchmark", ALL)\n' + PY_TEST},
    {"a/b/test_a.py": PY_TEST, "a/conftest.py": "@pytest.fixture\ndef benchmark():\n    pass\n"},
])
def test_the_word_benchmark_does_not_make_a_test_one(guess, files):
    assert runs(guess(files | {"Makefile": "test:\n"})) == ["make -s test"]


@pytest.mark.parametrize("command, run, harness", [
    (["pytest", "b", "--codspeed"], "pytest b --codspeed", "pytest-codspeed"),
    (["codspeed run -m walltime --skip-upload pytest b"], "pytest b --codspeed", "pytest-codspeed"),
    (["codspeed", "run", "--", "pytest --codspeed b"], "pytest --codspeed b", "pytest-codspeed"),
    (["codspeed", "exec", "--max-rounds=3", "--", "./a", "--", "b c"], "./a -- 'b c'", None),
    (["codspeed run go test -bench ."], "go test -bench .", "go"),
    (["codspeed run -- cargo codspeed run -m walltime -p a -- -m"], "cargo bench -p a -- -m", None),
])
def test_codspeeds_programs_are_taken_out_of_a_command(guess, command, run, harness):
    entry, = guess({}, *command)["benchmarks"]
    assert (entry["run"], entry.get("format")) == (run, harness)


@pytest.mark.parametrize("command", ["codspeed run -m walltime", "make speed",
                                     "cargo codspeed build && cargo codspeed run"])
def test_a_codspeed_program_that_cannot_be_taken_out_is_refused(folder, command):
    folder.write("Makefile", "speed:\n\tcodspeed run -- pytest --codspeed\n")
    assert "runs CodSpeed's runner" in folder.gate("init", "--", command, code=2).stderr
    assert not (folder.path / "suites").exists()


def test_jmh(guess):
    suite = guess({"pom.xml": "<finalName>b</finalName>"
                              "<mainClass>org.openjdk.jmh.Main</mainClass>"})
    assert runs(suite)[0].startswith("java -jar target/b.jar ")
    assert (suite["benchmarks"][0]["format"], suite.get("env")) == ("jmh", None)


@pytest.mark.parametrize("command, harness, added, output", [
    ("go test -bench . ./...", "go", "", None),
    ("cd a && go test -bench=X", "go", "", None),
    ("go test -count 1 ./...", None, "", None),
    ("npm run speed", "go", "", None),
    ("./bm --benchmark_filter='a|b'", "gbench", GBENCH, None),
    ("./bm --benchmark_min_time=1 | cat", "gbench", "", None),
    ("pytest --benchmark-json=out/a.json", "pytest-benchmark", "", "out/a.json"),
    ("pytest --benchmark-only", "pytest-benchmark", " --benchmark-json .benchmarks.json",
     ".benchmarks.json"),
    ("hyperfine ./a", "hyperfine", " --export-json .benchmarks.json", ".benchmarks.json"),
])
def test_a_commands_words_give_its_format(guess, command, harness, added, output):
    entry, = guess({"package.json": '{"scripts": {"speed": "go test -bench ."}}'},
                   command)["benchmarks"]
    assert (entry["run"], entry.get("format"), entry.get("output")) == (
        command + added, harness, output)


@pytest.mark.parametrize("files, command, harness", [
    ({"package.json": '{"scripts": {"bench": "node b.mjs"}}',
      "b.mjs": "import { run } from 'mitata'"}, [], "mitata"),
    ({"package.json": '{"scripts": {"bench": "node b"}, "devDependencies": {"tinybench": "^3"}}'},
     [], "tinybench"),
    ({"b.js": 'require("benchmark")'}, ["node", "b.js"], "benchmarkjs"),
    ({"Makefile": "bench:\n\t./tests '[!benchmark]'\n"}, [], "catch2"),
    ({}, ["k6", "run", "load.js"], "k6"), ({}, ["oha", "-n", "9", "URL"], "oha"),
])
def test_a_harness_gets_its_format_though_it_could_not_be_tried(guess, files, command, harness):
    assert guess(files, *command)["benchmarks"][0]["format"] == harness


VITEST = {"a/b.bench.ts": "import { bench } from 'vitest'"}


@pytest.mark.parametrize("manifest, command, run", [
    ('{"devDependencies": {"vitest": "^4.1"}}', [], "bench --run --outputJson"),
    ('{"devDependencies": {"vitest": "^5"}}', [], "bench --run --reporter=json --outputFile"),
    ('{"scripts": {"b": "vitest bench -c b.ts --run"}, "devDependencies": {"vitest": "3"}}', [],
     "bench -c b.ts --run --outputJson"),
    ('{"scripts": {"b": "vitest bench"}, "devDependencies": {"vitest": "3"}}', ["npm", "run", "b"],
     "npm run b -- --outputJson"),
])
def test_vitest_is_told_where_to_write_as_its_version_needs(guess, manifest, command, run):
    suite = guess(VITEST | {"package.json": manifest}, *command)
    [entry] = suite["benchmarks"]
    assert entry["run"].endswith(f"{run} .benchmarks.json")
    assert (entry["format"], entry["output"]) == ("vitest", ".benchmarks.json")


def test_a_package_that_exports_what_it_builds_is_built(guess):
    manifest = '{"exports": "./dist/a.js", "scripts": {"build": "tsc"}, "vitest": "4"}'
    assert guess(VITEST | {"package.json": manifest})["build"] == "npm install && npm run build"


@pytest.mark.parametrize("tool, build", [("pnpm", "pnpm install --frozen-lockfile"),
                                         ("other", "npm install --no-package-lock")])
def test_a_package_is_installed_by_its_own_manager_if_that_is_there(folder, tool, build):
    for path, text in (VITEST | {"package.json": '{"vitest": "4"}', "pnpm-lock.yaml": ""}).items():
        folder.write(path, text)
    tool = folder.write(f"bin/{tool}", "#!/bin/sh\n", executable=True)
    folder.gate("init", env={"PATH": str(tool.parent)})
    assert written(folder)["build"] == build


@pytest.mark.parametrize("files, command, folder_name, code", [
    ({"asv.conf.json": '{"project": "p"}', "src/p/a.py": ""}, [], None, "/src"),
    ({"benchmarks/asv.conf.json": '{"project": "p"}'}, [], "benchmarks", ""),
    ({}, ["asv", "run"], None, ""),
])
def test_asv_runs_on_each_arms_own_code(guess, files, command, folder_name, code):
    suite = guess(files, *command)
    [entry] = suite["benchmarks"]
    assert (entry["run"], entry["format"]) == ("asv run --python=same", "asv")
    assert entry.get("dir") == folder_name and "asv machine --yes" in suite["build"]
    assert entry["env"]["ASV_PYTHONPATH"] == "${BENCHGATE_ROOT}" + code + PACKAGES
    assert entry["env"]["PYTHONPATH"] == entry["env"]["ASV_PYTHONPATH"]


@pytest.mark.slow
@pytest.mark.parametrize("tests, words", [
    (['"a", "[!benchmark]"', '"b",\n  "[x][.perf]"'], "'[!benchmark],[.perf]'"),
    (['"a", "[benchmark]"', '"b", "[.]"'], "--filenames-as-tags '[benchmark],[#speed]'"),
])
def test_catch2_runs_the_tests_that_hold_benchmarks(ask, tests, words):
    source = "".join(f'TEST_CASE({test}) {{\n  BENCHMARK("x") {{}};\n}}\n' for test in tests)
    suite = ask({"CMakeLists.txt": CMAKE + "add_executable(t speed.cc u.cc)\n"
                 "add_executable(u u.cc)",
                 "speed.cc": source, "u.cc": 'TEST_CASE("plain") {}\n'})
    assert runs(suite) == [f"build/bench/t {words} -r xml"] and suite["build"].endswith(" t")


@pytest.mark.parametrize("files, command, harness", [
    ({"package.json": '{"scripts": {"bench": "tsc && vitest bench | tee log"}}'},
     ["npm", "run", "bench"], "vitest behind another command"),
    ({"b.js": 'require("benny")'}, ["node", "b.js"], "benny"),
    ({}, ["asv", "run", "main..HEAD"], "asv on commits of its own choosing"),
    ({}, ["deno", "bench", "--", "x"], "deno bench without --json"),
])
def test_a_harness_that_cannot_be_read_gets_no_suite(folder, files, command, harness):
    write(folder, files)
    errors = folder.gate("init", "--", *command, code=2, env={"PATH": "/nowhere"}).stderr
    assert f"runs {harness}, whose results" in errors and not (folder.path / "suites").exists()
