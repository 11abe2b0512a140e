"""Data flows one way: a folder includes only from the folders below it."""
import graphlib
import re
import subprocess

import pytest

from scratch import BUILD, ROOT

pytestmark = pytest.mark.once

GUIDE = (ROOT / "docs/development.md").read_text()
TREE = {folder: re.findall(r"`(\w+)`", within) for folder, within in re.findall(
    r"^\| `(\w+)` \|.*\|(.*)\|$", GUIDE.split("## The tree")[1].split("\n## ")[0], re.M)}
JSON_READERS = ("harness/", "core/parse/", "core/saved/", "project/ci/",
                "commands/init/build_systems/")
LIBRARY_USERS = {"git2": "project/git/", "yaml": "project/suite/", "elfutils": "measure/profile/",
                 "expat": "core/parse/", "cjson": JSON_READERS, "cJSON": JSON_READERS}


def sources():
    return [(str(path.relative_to(ROOT / "src")), path)
            for path in sorted((ROOT / "src").rglob("*.[ch]"))]


def includes(path):
    return re.findall(r'#include "((?!benchgate/).*)"', path.read_text())


def rank(name):
    """A file's place in the table: its folder's row, and then any inner folder's position."""
    top, *inner, _ = name.split("/")
    within = TREE[top]
    inner = [each if each in within else "NAME" for each in inner[:1]]
    return [list(TREE).index(top)] + [within.index(each) for each in inner]


def test_folders_include_only_from_below():
    assert sorted(TREE) == sorted(path.name for path in (ROOT / "src").iterdir() if path.is_dir())
    for name, path in sources():
        for included in includes(path):
            levels = min(len(rank(name)), len(rank(included)))
            assert rank(included)[:levels] >= rank(name)[:levels], (name, included)


def test_tests_lie_under_the_names_of_the_code():
    for path in [*ROOT.glob("tests/e2e/*/**/test_*.py"), *ROOT.glob("tests/unit/**/*.c")]:
        place = "/".join(path.parent.relative_to(ROOT).parts[2:])
        assert place == "suites" or place and (ROOT / "src" / place).is_dir(), path


def test_the_guide_names_real_files():
    paths = re.findall(r"`(?:src/)?((?:%s)/[\w./]+)`" % "|".join(TREE), GUIDE)
    assert len(paths) > 15
    assert [path for path in paths if not (ROOT / "src" / path).exists()] == ["harness/NAME.c"]


def test_each_library_stays_in_its_folders():
    for name, path in sources():
        for header in re.findall(r"#include <(\w+)", path.read_text()):
            assert name.startswith(LIBRARY_USERS.get(header, "")), name
        assert name.startswith(JSON_READERS) or "cJSON" not in path.read_text(), name


def test_no_files_call_each_other_in_a_circle():
    objects = [BUILD / "obj" / path.relative_to(ROOT).with_suffix(".o") for _, path in sources()
               if path.suffix == ".c"]
    listing = subprocess.run(["nm", "-gAP", *filter(lambda path: path.exists(), objects)],
                             capture_output=True, text=True, check=True).stdout
    symbols = re.findall(r"^(.*): (bg_\w+) (\w)", listing, re.M)
    home = {name: file for file, name, kind in symbols if kind != "U"}
    calls = graphlib.TopologicalSorter()
    for file, name, kind in symbols:
        if kind == "U" and name in home:
            calls.add(file, home[name])
    assert len(list(calls.static_order())) > 100


def test_linux_calls_stay_in_one_folder():
    linux = (r'"/(proc|sys)\b|"LD_PRELOAD|<(linux/|elf\.h|gelf\.h|link\.h|malloc\.h)'
             r'|<sys/(auxv|epoll|inotify|prctl|ptrace|signalfd|syscall|xattr)\.h'
             r'|\b(pipe2|ppoll|accept4|dup3|wait4|syscall|ptrace|prctl|signalfd|getauxval|mallopt'
             r'|malloc_trim|(memfd|sched|process_vm)_\w+)\('
             r'|\b(SOCK_CLOEXEC|O_TMPFILE|O_PATH|F_SETPIPE_SZ|RUSAGE_THREAD|ru_maxrss|__asm__)\b')
    kernel = r'"/proc|"/sys|signalfd|memfd_|prctl|sched_|ptrace|getauxval|O_TMPFILE|RUSAGE_THREAD'
    for name, path in sources():
        # These folders stand in for glibc's own functions, so they must name those.
        interposes = name.startswith(("guest/clock/", "guest/heap/", "library/memory/"))
        forbidden = kernel if interposes else f"{kernel}|{linux}"
        assert name.startswith("os/") or not re.search(forbidden, path.read_text()), name


def test_a_harness_is_reached_only_through_the_table():
    table = re.findall(r"^BG_HARNESS\((\w+)\)", (ROOT / "src/harness/table.def").read_text(), re.M)
    shared = ("harness/common/", "harness/import/", "harness/table.")
    parts = f"bg_({'|'.join(table)})_(harness|reader|driver|detector|rules)"
    for name, path in sources():
        if not name.startswith("harness/") or name.startswith(shared):
            assert all(each.startswith(shared) for each in includes(path) if "harness/" in each)
            assert not re.search(parts, path.read_text()), name
            assert not re.search(r'bg_equal\([^;]*harness->name, "', path.read_text()), name


def test_metrics_are_spelled_in_one_place():
    header = (ROOT / "src/core/model/metric.h").read_text()
    names = re.findall(r'#define BG_\w+ ("[a-z]+_\w+")', header)
    assert '"peak_heap"' in names
    # Harnesses have fields of the same names, and the suite reader suggests keys for mistaken ones.
    for name, path in sources():
        if not name.startswith(("harness/", "core/model/metric.h", "project/suite/keys.c")):
            assert not re.search("|".join(names), path.read_text()), name


def test_troubleshooting_quotes_real_messages():
    code = "".join(re.sub(r'"\s*\n\s*"', "", path.read_text()) for _, path in sources())
    rows = re.findall(r"^\| (.*?) \|", (ROOT / "docs/troubleshooting.md").read_text(), re.M)
    quoted = [phrase for row in rows for phrase in re.findall("`(.*?)`", row)]
    assert len(quoted) > 30
    assert [phrase for phrase in quoted if phrase not in code] == []


def test_messages_keep_to_the_users_words():
    inner = re.compile(r"\b(arms?|(a|every|each|more|fewer) rounds?|(in|take|taking) turns)\b")
    for name, path in sources():
        code = re.sub(r'(?s)/\*.*?\*/|#include.*?\n|\'\\?"\'|"\s*\n\s*"', "", path.read_text())
        assert not inner.search(" ".join(re.findall(r'"(?:\\.|[^"\\\n])*"', code))), name
