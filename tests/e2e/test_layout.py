"""Data flows one way: a folder includes only from the folders below it."""
import graphlib
import re
import subprocess

import pytest

from scratch import BUILD, ROOT

pytestmark = pytest.mark.once

LAYERS = ["cli", "view", "report", "render",
          "setup", "detect", "workflow", "confirmation", "explain", "fairness", "arms", "cache",
          "plan", "comparison", "project", "git", "ci",
          "measure", "profile", "driver", "runner", "suite",
          "import", "llama", "gbench", "text_formats", "json_formats", "saved", "parse",
          "library", "memory", "judge", "stats",
          "launcher", "heap", "clock", "os", "protocol", "model", "util"]
JSON_READERS = {"ci", "import", "llama", "gbench", "text_formats", "json_formats", "saved", "parse"}
LIBRARY_USERS = {"git2": {"git"}, "yaml": {"suite"}, "elfutils": {"profile"},
                 "expat": {"parse"},
                 "cjson": JSON_READERS, "cJSON": JSON_READERS}


def sources():
    return [(path.relative_to(ROOT / "src").parts[0], path)
            for path in sorted((ROOT / "src").rglob("*.[ch]"))]


def test_folders_include_only_from_below():
    for layer, path in sources():
        for included in re.findall(r'#include "(\w+)/', path.read_text()):
            assert included == "benchgate" or LAYERS.index(included) >= LAYERS.index(layer), path


def test_each_library_stays_in_its_folders():
    for layer, path in sources():
        for header in re.findall(r"#include <(\w+)", path.read_text()):
            assert layer in LIBRARY_USERS.get(header, {layer}), path
        assert layer in JSON_READERS or "cJSON" not in path.read_text(), path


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
    linux = r'"/proc|"/sys|signalfd|memfd_|prctl|sched_|ptrace|getauxval|O_TMPFILE|RUSAGE_THREAD'
    for layer, path in sources():
        assert layer == "os" or not re.search(linux, path.read_text()), path


def test_the_judge_knows_no_harness():
    for layer, path in sources():
        if layer in ("judge", "stats", "model"):
            assert not re.search("llama|gbench|criterion|pytest|hyperfine|jmh", path.read_text())


def test_troubleshooting_quotes_real_messages():
    code = "".join(re.sub(r'"\s*\n\s*"', "", path.read_text()) for _, path in sources())
    rows = re.findall(r"^\| (.*?) \|", (ROOT / "docs/troubleshooting.md").read_text(), re.M)
    quoted = [phrase for row in rows for phrase in re.findall("`(.*?)`", row)]
    assert len(quoted) > 30
    assert [phrase for phrase in quoted if phrase not in code] == []


def test_links_in_the_manual_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
