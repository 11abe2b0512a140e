"""A benchmark must run its own arm's code, on the inputs that it is meant to have."""
import json
import re
import shutil

import pytest

from scratch import by_name, verdicts
from scripted import SUITE, branched, run_file, script

JOB = f"""
    import sys, widget
    open("src/widget/data.txt").read()
    print('{run_file({'a': 12345})}'.replace("12345", str(widget.COST)))
    """


def message(repo, *options):
    return repo.json("check", "--no-explain", *options, code=2)["results"][0]["message"]


def install(repo, folder, top=""):
    repo.write("src/widget/__init__.py", "COST = 100\n")
    repo.write("src/widget/data.txt", "")
    repo.write("job.py", JOB)
    repo.write(".gitignore", "__pycache__\n")
    shutil.copytree(repo.path / "src/widget", repo.home / folder / "widget")
    repo.env["PYTHONPATH"] = str(repo.home / folder)
    branched(repo, {}, top + SUITE.replace("cat result.json", "/usr/bin/python3 -S job.py"))


@pytest.mark.parametrize("place", ["site-packages", "elsewhere"])
def test_an_installed_copy_is_an_error_once_the_change_touches_the_project(repo, place):
    install(repo, place)
    repo.write("docs/a.md", "")
    repo.gate("check")
    repo.write("src/widget/__init__.py", "COST = 300\n")
    assert "an installed copy of src/widget" in message(repo)
    assert "${BENCHGATE_ROOT}/src" in message(repo, "--all")


def test_the_remedy_for_an_installed_copy_works(repo):
    install(repo, "site-packages", "env: {PYTHONPATH: '${BENCHGATE_ROOT}/src'}")
    repo.write("src/widget/__init__.py", "COST = 3000\n")
    assert verdicts(repo.json("check", "--no-explain", code=1)) == {"micro/a": "regressed"}


def test_a_namesake_of_an_installed_package_is_no_copy(repo):
    repo.write("../home/site-packages/widget/__init__.py", "COST = 100\n")
    repo.write("app/widget/__init__.py", "OTHER = 1\n")
    repo.write("job.py", JOB.replace("src/widget/data.txt", "job.py"))
    repo.env["PYTHONPATH"] = str(repo.home / "site-packages")
    branched(repo, {}, SUITE.replace("cat result.json", "/usr/bin/python3 -S job.py"))
    repo.write("app/widget/__init__.py", "OTHER = 2\n")
    assert verdicts(repo.json("check")) == {"micro/a": "skipped"}


def import_one_line(repo, place, own):
    repo.write(f"../home/{place}/widget.py", "COST = 90\n")
    repo.write(f"{own}/widget.py", "COST = 100\n")
    repo.write("job.py", JOB.replace("src/widget/data.txt", "job.py"))
    repo.env["PYTHONPATH"] = str(repo.home / place)
    branched(repo, {}, SUITE.replace("cat result.json", "/usr/bin/python3 -S job.py"))
    repo.write(f"{own}/widget.py", "COST = 300\n")


@pytest.mark.parametrize("place", ["site-packages", "elsewhere"])
@pytest.mark.parametrize("own", ["src", "packages/one", "packages/one/src"])
def test_a_module_of_another_version_is_known_by_where_it_is_imported_from(repo, place, own):
    repo.write("packages/one/pyproject.toml", "")
    import_one_line(repo, place, own)
    assert f"an installed copy of {own}/widget.py" in message(repo)


def test_a_namesake_in_a_package_or_the_standard_library_is_no_copy(repo):
    repo.write("job.py", "import json\n" + JOB.replace("src/widget/data.txt", "job.py")
               .replace("\n    ", "\n"))
    repo.write("widget.py", "COST = 100\n")
    branched(repo, {}, SUITE.replace("cat result.json", "/usr/bin/python3 -S job.py"))
    for name in "decoder", "enum":
        repo.write(f"src/{name}.py", "OTHER = 1\n")
    assert "warnings" not in repo.json("check")


def test_a_build_that_includes_an_installed_header_is_an_error(repo):
    for name in "include/w/w.h", "../include/w/w.h":
        repo.write(name, run_file({"a": 100}))
    repo.write(".gitignore", "built\n")
    branched(repo, {}, f"build: cat {repo.path.parent}/include/w/w.h >built"
             + SUITE.replace("result.json", "built"))
    script(repo, {"a": 300}, "include/w/w.h")
    assert "an installed copy of include/w/w.h" in message(repo)


LIBRARY = "int\nwidget_cost(void)\n{\n    return 100;\n}\n"
ARCHIVE = "cc -c {0} -o cost.o && ar rc {1}/libwidget.a cost.o"
SHARED = "cc -shared -fPIC {0} -o {1}/libwidget.so"


def link_installed(repo, before="", make=ARCHIVE, source="cost.c", installed=LIBRARY, own=""):
    """The program is linked with a library that was made from `installed`, outside the project."""
    repo.write(f"../home/{source}", installed)
    repo.run("sh", "-c", make.format(source, "."), cwd=repo.home)
    repo.write(f"src/{source}", LIBRARY)
    name = re.search(r"\w+_cost", installed).group()
    text = json.dumps(run_file({"a": 12345}).replace("12345", "%d"))
    main = source.replace("cost", "main")
    repo.write(main, f"#include <stdio.h>\nint {name}(void);\n"
                     f"int main(void) {{ printf({text}, {name}()); }}\n")
    repo.write(".gitignore", "*.[ao]\njob\n")
    link = f"cc {main} -o job {own} -L{repo.home} -Wl,-rpath,{repo.home} -lwidget"
    branched(repo, {}, f"build: {before}{link}" + SUITE.replace("cat result.json", "./job"))
    repo.write(f"src/{source}", LIBRARY.replace("100", "300"))


MAKES_OWN = ARCHIVE.format("src/cost.c", "src") + " && "


@pytest.mark.parametrize("how", [
    {}, {"before": MAKES_OWN}, pytest.param({"source": "cost.cpp"}, marks=pytest.mark.slow),
    {"make": SHARED}], ids=["static", "made", "c++", "shared"])
def test_linking_an_installed_library_for_changed_code_is_an_error(repo, how):
    link_installed(repo, **how)
    assert re.search(r"libwidget\.\w+, an installed copy of src/cost\.c", message(repo))


def test_an_installed_library_is_warned_of_where_the_programs_differ_anyway(repo):
    link_installed(repo, MAKES_OWN)
    repo.write("main.c", repo.read("main.c").replace("printf(", 'puts(""); printf('))
    assert "an installed copy of src/cost.c" in repo.json("check")["warnings"][0]


def test_the_remedy_for_an_installed_library_works(repo):
    link_installed(repo, MAKES_OWN, own="-Lsrc")
    report = repo.json("check", "--no-explain", code=1)
    assert verdicts(report) == {"micro/a": "regressed"} and "warnings" not in report


def test_a_library_with_a_namesake_of_a_changed_file_is_no_copy(repo):
    link_installed(repo, installed=LIBRARY.replace("widget", "other"))
    repo.write("src/cost.c", "int other_cost(void);\n" + LIBRARY.replace("100", "other_cost()"))
    assert "warnings" not in repo.json("check")


def test_a_product_that_setup_shares_is_an_error_in_every_check(repo):
    shared = repo.home / "shared.json"
    repo.write("Makefile", f"{shared}: result.json\n\tcp result.json $@\n")
    branched(repo, {"a": 100}, "setup: make -s" + SUITE.replace("result.json", str(shared)))
    script(repo, {"a": 300})
    assert "which `setup` writes" in message(repo) and "which `setup` writes" in message(repo)


def test_linked_packages_are_warned_of_when_the_lock_file_changes(repo):
    repo.write(".gitignore", "node_modules\n")
    repo.write("package-lock.json", "1")
    script(repo, {"a": 100}, "node_modules/dep/result.json")
    branched(repo, {}, "link: [node_modules]"
             + SUITE.replace("cat result.json", "cat result.json >&2; cat node_modules/dep/*"))
    assert "warnings" not in repo.json("check")
    repo.write("package-lock.json", "2")
    assert "package-lock.json has changed" in repo.json("check")["warnings"][0]


def test_an_installed_program_is_not_the_one_that_the_build_makes(repo):
    text = f"#!/bin/sh\ncat {repo.write('../fixed.json', run_file({'a': 100}))}\n"
    repo.env["PATH"] += f":{repo.write('../bin/widget', text, executable=True).parent}"
    repo.write("widget.sh", text, executable=True)
    repo.write(".gitignore", "widget\n")
    branched(repo, {}, "build: cp widget.sh widget" + SUITE.replace("cat result.json", "widget"))
    repo.write("widget.sh", text + "sleep 1\n", executable=True)
    assert "and not the widget that `build` makes" in message(repo)


def with_corpus(repo):
    repo.write(".gitignore", "corpus\n")
    repo.write("corpus/one", "")
    repo.write("cost", "100")
    time = "10 + $(cat cost) * $(ls corpus/* 2>/dev/null | wc -l)"
    repo.write("job.sh", f"echo '{run_file({'a': 12345})}'".replace("12345", f"'$(({time}))'"))
    branched(repo, {}, SUITE.replace("cat result.json", "sh job.sh"))
    repo.write("cost", "300")


def test_a_clean_copy_that_lacks_an_input_excuses_nothing(repo):
    with_corpus(repo)
    assert "corpus, which git ignores" in message(repo)


def test_two_commits_that_both_lack_an_input_are_not_compared(repo):
    with_corpus(repo)
    assert "looks in corpus" in message(repo, "--head", repo.commit())


def test_only_the_rows_of_an_edited_source_say_so(repo):
    repo.write("tests/speed.sh", "# test_load\n")
    branched(repo, {"test_load": 100, "test_save": 100},
             SUITE.replace("cat result.json", ". tests/speed.sh; cat result.json"))
    repo.write("tests/speed.sh", "# test_load, with more rows\n")
    script(repo, {"test_load": 200, "test_save": 100})
    results = by_name(repo.json("check", "--no-explain", code=1))
    assert "edits tests/speed.sh" in results["micro/test_load"]["notes"][0]
    assert "notes" not in results["micro/test_save"]
