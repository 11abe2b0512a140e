"""Programs built on the C library: by hand, as the gate calls them, and as the manual has them."""
import json
import re

import pytest

from counting import PROGRAMS, SHARED_LIBRARY, STATIC_LIBRARY
from scratch import BUILD, ROOT, Project, by_name

pytestmark = pytest.mark.once

LINKINGS = {
    "archive": STATIC_LIBRARY,
    "shared": SHARED_LIBRARY,
    "hardened": ["-fno-plt", "-Wl,-z,now,-z,relro", *SHARED_LIBRARY],
    "fixed": ["-fno-pie", "-no-pie", *STATIC_LIBRARY],
    "static": ["-static", *STATIC_LIBRARY],
    "asan": ["-fsanitize=address", *STATIC_LIBRARY],
    "leaking": ["-DLEAKED=1", *STATIC_LIBRARY],
}
BLOCKS = {"allocations": 101, "deallocations": 101, "allocated_bytes": 1017,
          "deallocated_bytes": 1017, "peak_heap": 77, "leaked_bytes": 0, "leaked_per_iteration": 0}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("library") / "project")
    for name, flags in LINKINGS.items():
        project.run("gcc", "-O1", PROGRAMS / "library_cases.c", *flags, "-o", name)
    return project


def ordered(project, program, kind, name=""):
    output = project.run(f"./{program}",
                         env={"BENCHGATE_SLICE": kind, "BENCHGATE_SLICE_NAME": name}).stdout
    log, brace, rest = output.partition("\n{")
    return by_name(json.loads(brace + rest)), log


def values(benchmark):
    return {name: metric["value"] for name, metric in benchmark["metrics"].items()}


def heap_of(project, program, name):
    return values(ordered(project, program, "heap", name)[0][name])


def test_list_and_filter(built):
    assert len(built.run("./shared", "--list").stdout.split()) == 7
    chosen = built.run("./shared", "--list", "--filter", "*/ca*", "--filter=blocks").stdout
    assert chosen.split() == ["blocks", "heap/cache", "heap/callback"]
    assert len(built.run("./shared", "--list", "--filter", "heap").stdout.split()) == 5


@pytest.mark.parametrize("arguments, message", [
    (["--filter", "nothing"], "no benchmark matches 'nothing'"),
    (["--filter"], "--filter needs a value"),
    (["--lost"], "unknown argument '--lost'"),
    (["--json", "."], "."),
])
def test_mistakes_run_nothing(built, arguments, message):
    done = built.run("./shared", *arguments, code=2)
    assert message in done.stderr and not done.stdout


def test_the_table_shows_stages_figures_and_failures(built):
    table = built.run("./archive", "--filter", "b*", code=1).stdout
    assert re.search(r"^blocks .* 101 .* 77 B\n    items_per_second: .*\n    quality: 0.5", table,
                     re.M)
    assert re.search(r"^  small .*\n  copy ", table, re.M)
    assert 'FAILED: got "41"' in table and "\033" not in table
    assert table.endswith("kernel: plain\n")


def test_orders_follow_the_protocol(built):
    listed, log = ordered(built, "shared", "list")
    assert len(listed) == 7 and not log
    assert all(each["in_process"] and not each["metrics"] for each in listed.values())

    timed, log = ordered(built, "shared", "time", "blocks")
    assert list(timed) == ["blocks", "blocks/small", "blocks/copy"] and not log
    assert timed["blocks/copy"]["stage_of"] == "blocks"
    assert timed["blocks"]["context"] == {"kernel": "plain"}
    assert 1 <= len(timed["blocks"]["metrics"]["time"]["operations"]) <= 200
    assert "allocations" not in timed["blocks"]["metrics"]

    for kind in "time", "heap":
        failed, log = ordered(built, "shared", kind, "broken")
        assert failed["broken"]["error"].startswith('got "41"') and log.endswith("unset")
    assert "no benchmark" in ordered(built, "shared", "time", "gone")[0]["gone"]["error"]


@pytest.mark.slow
@pytest.mark.parametrize("program", ["archive", "shared", "hardened", "fixed"])
def test_heap_figures_are_exact_under_the_gate_and_by_hand(built, program):
    assert heap_of(built, program, "blocks") == BLOCKS
    assert heap_of(built, program, "heap/callback")["deallocations"] == 1
    by_hand = by_name(json.loads(built.run(f"./{program}", "--filter=blocks", "--json=-").stdout))
    assert values(by_hand["blocks"]).items() >= BLOCKS.items()


def test_set_up_counts_toward_the_peak_and_rare_allocations_can_be_seen(built):
    table = heap_of(built, "shared", "heap/table")
    assert (table["peak_heap"], table["allocations"]) == (10 << 20, 0)
    assert heap_of(built, "shared", "heap/rare")["allocations"] == 0.004


@pytest.mark.slow
def test_a_leak_is_one_and_a_cache_is_not(built):
    assert heap_of(built, "leaking", "heap/leak")["leaked_bytes"] > 1 << 20
    assert heap_of(built, "shared", "heap/leak")["leaked_bytes"] == 0
    assert heap_of(built, "shared", "heap/cache")["leaked_bytes"] == 0
    assert "LEAK" in built.run("./leaking", "--filter", "heap/leak").stdout


@pytest.mark.slow
@pytest.mark.parametrize("program, cause", [("static", "statically linked"), ("asan", "sanitizer")])
def test_where_the_heap_cannot_be_counted_its_figures_are_absent(built, program, cause):
    counted = ordered(built, program, "heap", "blocks")[0]["blocks"]
    assert not counted["metrics"] and cause in counted["notes"][0]
    table = built.run(f"./{program}", "--filter", "blocks").stdout
    assert re.search(r"^blocks .*s +- +- +-$", table, re.M) and cause in table


def test_running_out_of_memory_at_any_point_is_an_error(folder):
    folder.write("starve.c", """
        #include <benchgate/compare.h>
        #include <stdlib.h>
        #include <string.h>
        static int left;
        void *__real_malloc(size_t), *__real_calloc(size_t, size_t);
        void *__wrap_malloc(size_t n) { return left-- > 0 ? __real_malloc(n) : NULL; }
        void *__wrap_calloc(size_t m, size_t n) { return left-- > 0 ? __real_calloc(m, n) : NULL; }
        static void work(bg_state *state, void *data)
        {
            while (bg_next(state))
                bg_state_stage(state, "stage");
        }
        int main(int argc, char **argv)
        {
            left = atoi(getenv("LEFT"));
            bg_suite *suite = bg_suite_new();
            bg_suite_add(suite, "work", work, NULL);
            int status = bg_suite_main(suite, argc, argv);
            bg_suite_free(suite);
            return status;
        }
        """)
    folder.run("gcc", "starve.c", "-Wl,--wrap=malloc,--wrap=calloc", *STATIC_LIBRARY)
    for left in range(100):
        done = folder.run("./a.out", code=(0, 2), env={
            "LEFT": str(left), "BENCHGATE_SLICE": "time", "BENCHGATE_SLICE_NAME": "work"})
        if "out of memory" not in done.stdout + done.stderr:
            break
    assert 5 < left < 99 and "work/stage" in done.stdout


@pytest.mark.parametrize("library, options", [("libbenchgate.a", "-g"), ("libbenchgate.so", "-D")])
def test_exactly_the_public_names_are_visible(folder, library, options):
    headers = "".join(path.read_text() for path in (ROOT / "include" / "benchgate").iterdir())
    code = re.sub(r"/\*.*?\*/", "", headers, flags=re.S)
    public = set(re.findall(r"\b(bg_\w+)\(", code)) - {"bg_next", "bg_keep", "bg_function"}
    listing = folder.run("nm", options, "--defined-only", BUILD / library).stdout
    assert set(re.findall(r"^\w+ \w (\S+)$", listing, re.M)) == public


def test_the_shared_library_needs_only_the_c_library(folder):
    dynamic = folder.run("readelf", "-d", BUILD / "libbenchgate.so").stdout
    needed = set(re.findall(r"NEEDED.*\[(lib\w+)", dynamic))
    assert needed <= {"libc", "libm", "libdl", "libpthread"}
    assert "[libbenchgate.so.1]" in dynamic


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Staged under one name and then moved, as packages are."""
    project = Project(tmp_path_factory.mktemp("installed") / "project")
    project.run("make", "-sC", ROOT, "install-library", f"BUILD={BUILD}", "-o", "library",
                "PREFIX=/opt/bg", f"DESTDIR={project.path / 'stage'}")
    (project.path / "stage/opt/bg").rename(project.path / "moved")
    project.env["PKG_CONFIG_PATH"] = str(project.path / "moved/lib/pkgconfig")
    return project


EXAMPLES = dict(enumerate(
    re.findall(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)))


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_the_manuals_examples_work_against_an_installed_copy(installed, example):
    installed.write("example.c", EXAMPLES[example])
    for compiler, linking in (("gcc -std=c99", ""), ("gcc -std=c99 -static", "--static"),
                              ("g++ -std=c++11", ""), ("g++ -std=c++11 -static", "--static")):
        installed.run("sh", "-c", f"{compiler} -O2 -Wall -Wextra -pedantic -Werror example.c "
                      f"$(pkg-config {linking} --cflags --libs benchgate)")
        if "bg_suite_main" in EXAMPLES[example]:
            name = installed.run("./a.out", "--list").stdout.split()[0]
            assert values(ordered(installed, "a.out", "time", name)[0][name])["time"] > 0
        elif "bg_suite_compare" not in EXAMPLES[example] or compiler == "gcc -std=c99":
            output = installed.run("./a.out").stdout
            assert ("statically linked" in output) == bool(linking) and output


def test_uninstalling_leaves_no_file(folder):
    for target in "install-library", "uninstall-library":
        folder.run("make", "-sC", ROOT, target, f"BUILD={BUILD}", "-o", "library",
                   f"PREFIX={folder.path / 'with space'}")
        assert any(not path.is_dir() for path in folder.path.rglob("*")) == ("un" not in target)
