"""A build is kept, or built upon, only where what it was seen to use proves that to be sound."""
import functools
import http.server
import shutil
import socket
import threading

import pytest

from scratch import verdicts
from scripted import SUITE, branched, run_file, script

BUILT = SUITE.replace("result.json", "out/built.json")
REGRESSED = {"micro/a": "regressed"}
# It stands for the tool of this name, and reads its source whenever it is asked.
NINJA = '#!/bin/sh\ntest -e out/built.json && echo >>"$HOME/on-top"\nmkdir -p out\n' \
        'cat result.json >out/built.json\n'


def check(repo, *options, code=0):
    return repo.json("check", "--no-explain", "--runs", "3", *options, code=code)


def in_a_copy(repo, build):
    repo.write(".gitignore", "out\n")
    branched(repo, {"a": 100}, f"build: {build}{BUILT}  - {{name: s, size: suites}}")
    check(repo)


@pytest.mark.parametrize("tool, is_exact", [("ninja", True), ("other", False)])
def test_only_an_exact_tool_builds_on_top(repo, tool, is_exact):
    source = repo.write("tool.c", f'#include <stdlib.h>\nint main(void) {{ return system("'
                                  f'{repo.write("../steps", NINJA, executable=True)}") != 0; }}\n')
    repo.run("cc", "-o", repo.home / tool, source)
    in_a_copy(repo, str(repo.home / tool))
    script(repo, {"a": 300})
    assert verdicts(check(repo, code=1))["micro/a"] == "regressed"
    assert (repo.home / "on-top").exists() == is_exact


def test_an_exact_tool_that_overlooks_a_changed_file_is_not_trusted(repo):
    steps = "mkdir -p out; test -e out/built.json || cat result.json >out/built.json"
    source = repo.write("../tool.c", "#include <stdlib.h>\n"
                                     f'int main(void) {{ return system("{steps}") != 0; }}\n')
    repo.run("cc", "-o", repo.home / "ninja", source)
    repo.write(".gitignore", "out\n")
    branched(repo, {"a": 100}, f"build: {repo.home}/ninja" + BUILT)
    check(repo)
    script(repo, {"a": 300})
    assert verdicts(check(repo, code=1)) == REGRESSED


def test_a_base_is_built_again_when_what_it_read_outside_has_changed(repo):
    library = repo.write("../library.json", run_file({"a": 100}))
    repo.write(".gitignore", "out\n")
    branched(repo, {}, f"build: mkdir -p out && cat {library} >out/built.json" + BUILT)
    for time in 100, 300:
        library.write_text(run_file({"a": time}))
        assert verdicts(check(repo, "--all")) == {"micro/a": "unchanged"}


@pytest.fixture
def registry(repo):
    """The address at which the home folder is served."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=repo.home)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def fetching(repo, registry, run="cat out/built.json"):
    """The time is a fetched figure times the project's own. The base's build is then cached."""
    repo.write("../home/dependency", "100")
    repo.write("factor", "1")
    repo.write("template", run_file({"a": 12345}))
    repo.write("build.sh", f"""
        echo "$PWD" >>"$HOME/builds"
        mkdir -p out
        fetched=$(curl -qsS --noproxy '*' {registry}/dependency)
        sed s/12345/$((fetched * $(cat factor)))/ template >out/built.json
        cp /bin/cat out/show && cat factor >>out/show
        """)
    repo.write(".gitignore", "out\n")
    branched(repo, {}, "build: sh build.sh" + SUITE.replace("cat result.json", run))
    check(repo, "--all")
    shutil.rmtree(repo.path / "out")


def test_a_newer_download_is_not_blamed_on_the_change(repo, registry):
    fetching(repo, registry)
    repo.write("../home/dependency", "300")
    repo.write("README.md", "")
    assert verdicts(check(repo)) == {"micro/a": "unchanged"}
    repo.write("factor", "3")
    assert verdicts(check(repo, code=1)) == REGRESSED


def test_aligned_builds_fetch_again_too(repo, registry):
    fetching(repo, registry, "out/show out/built.json")
    repo.write("factor", "3")
    assert verdicts(check(repo, code=1)) == REGRESSED
    repo.write("../home/dependency", "300")
    repo.write("factor", "1 ")
    assert verdicts(check(repo)) == {"micro/a": "unchanged"}


def test_a_baseline_commit_that_can_no_longer_fetch_leaves_the_base(repo, registry):
    fetching(repo, registry)
    step = f"curl -qfs --noproxy '*' {registry}/old\n"
    old = repo.write("../home/old", "")
    repo.write("build.sh", repo.read("build.sh") + step)
    repo.gate("record", "--runs", "3")
    repo.commit()
    repo.write("build.sh", repo.read("build.sh").replace(step, ""))
    base = repo.commit()
    check(repo, "--all", "--against", base)
    old.unlink()
    repo.write("factor", "3")
    report = check(repo, "--against", base, code=1)
    assert verdicts(report) == REGRESSED and "drift was not checked" in str(report)


def test_a_base_that_fetches_only_in_part_confirms_nothing(repo, registry):
    fetching(repo, registry)
    repo.write("build.sh", f"test $PWD = {repo.path} || curl -qfs --noproxy '*' {registry}/extra\n"
               + repo.read("build.sh"))
    extra, base = repo.write("../home/extra", ""), repo.commit()
    check(repo, "--all", "--against", base)
    extra.unlink()
    repo.write("factor", "3")
    assert "/extra` exited with status 22" in check(repo, "--against", base, code=2)["error"]


def test_asking_the_name_service_is_not_fetching(repo, monkeypatch):
    repo.write("../home/run/nscd/keep", "")
    repo.write("ask.py", "import socket\nsocket.socket(socket.AF_UNIX).connect('./run/nscd/s')")
    branched(repo, {"a": 100}, "build: echo $PWD >>$HOME/builds; cd; "
                               "/usr/bin/python3 -S $OLDPWD/ask.py" + SUITE)
    monkeypatch.chdir(repo.home)  # The path of a socket must be short.
    with socket.create_server("run/nscd/s", family=socket.AF_UNIX):
        check(repo, "--all")
        (repo.home / "builds").unlink()
        repo.write("result.json", run_file({"a": 300}))
        check(repo, code=1)
    assert (repo.home / "builds").read_text().splitlines() == [str(repo.path)]


def test_a_pass_keeps_a_base_that_has_fetched(repo, registry):
    fetching(repo, registry)
    (repo.home / "builds").unlink()
    check(repo, "--all")
    assert (repo.home / "builds").read_text().splitlines() == [str(repo.path)]


def test_a_product_that_is_only_touched_up_is_not_taken_for_fresh(repo):
    repo.write(".gitignore", "out\n")
    branched(repo, {"a": 100}, "build: mkdir -p out; test -e out/built.json || "
             "cp result.json out/built.json; sed -i s/x/x/ out/built.json" + BUILT)
    repo.gate("run", "--runs", "1")
    script(repo, {"a": 300})
    assert verdicts(check(repo, code=1)) == REGRESSED


def test_the_copy_holds_an_edit_to_a_file_that_setup_writes_too(repo):
    branched(repo, {"a": 100}, "setup: sed -i s/x/x/ result.json" + SUITE)
    script(repo, {"a": 300})
    assert verdicts(check(repo, code=1)) == REGRESSED


def test_a_folder_may_become_a_link(repo):
    script(repo, {"a": 100}, "data/result.json")
    in_a_copy(repo, "mkdir -p out && cp data/result.json out/built.json")
    (repo.path / "data").rename(repo.path / "inputs")
    (repo.path / "data").symlink_to("inputs")
    script(repo, {"a": 300}, "inputs/result.json")
    assert verdicts(check(repo, code=1))["micro/a"] == "regressed"


@pytest.mark.slow
@pytest.mark.once
def test_a_rust_dependency_is_compiled_once_for_both_arms(repo):
    crate = "../home/crates/dep"
    repo.write(f"{crate}/Cargo.toml", '[package]\nname = "dep"\nversion = "1.0.0"\n')
    repo.write(f"{crate}/.cargo-checksum.json", '{"files": {}, "package": "0"}')
    repo.write(f"{crate}/src/lib.rs", "pub const COST: u32 = 100;\n")
    repo.write("../home/.cargo/config.toml", '[source.crates-io]\nreplace-with = "here"\n'
               f'[source.here]\ndirectory = "{repo.home}/crates"\n')
    spy = repo.write("../home/spy", '#!/bin/sh\necho "$*" >>"$HOME/compiled"\nexec "$@"\n',
                     executable=True)
    repo.env |= {"CARGO_HOME": str(repo.home / ".cargo"), "RUSTC_WRAPPER": str(spy),
                 "PATH": f"/usr/bin:{repo.env['PATH']}"}
    assert shutil.which("cargo", path="/usr/bin")
    repo.write("Cargo.toml",
               '[package]\nname = "p"\nversion = "1.0.0"\n[dependencies]\ndep = "1"\n')
    repo.write(".gitignore", "target\nCargo.lock\n")
    main = ('fn main() { println!(r#"[{{"name": "a", "unit": "ms", "value": {}}}]"#, '
            'dep::COST * 1); }\n')
    repo.write("src/main.rs", main)
    branched(repo, {}, "build: cargo build -q --offline\n"
                       "benchmarks: [{name: micro, run: target/debug/p, format: custom-smaller}]")
    repo.write("src/main.rs", main.replace("* 1", "* 107 / 100"))
    assert verdicts(check(repo)) == {"micro/a": "slower"}
    assert (repo.home / "compiled").read_text().count("--crate-name dep ") == 1
