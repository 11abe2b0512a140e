"""Arms that would run one version: kept apart where that can be done, and else an error."""
import socket
import subprocess

import pytest

from scratch import by_name, verdicts
from scripted import SIZED, SUITE, branched, run_file, script

PYTHON = "/usr/bin/python3 -S"
SERVER = """
    import contextlib, os, socket, sys
    if sys.argv[1].isdigit():
        server = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    else:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(sys.argv[1])
        server = socket.create_server(sys.argv[1], family=socket.AF_UNIX)
    if os.fork():
        sys.exit()
    while True:
        with server.accept()[0] as client, open("result.json", "rb") as result:
            client.sendall(result.read())
    """
CLIENT = """
    import socket, sys
    on_port = sys.argv[1].isdigit()
    with socket.socket(socket.AF_INET if on_port else socket.AF_UNIX) as server:
        server.connect(("127.0.0.1", int(sys.argv[1])) if on_port else sys.argv[1])
        print(server.makefile().read())
    """


def start(repo, top, command, head=300, end=""):
    def here(text):
        return text.replace("TREE", str(repo.path))
    branched(repo, {"a": 100}, here(top + SUITE.replace("cat result.json", command) + end))
    script(repo, {"a": head})


def check(repo, *options, **more):
    return repo.json("check", "--no-explain", "--runs", "3", *options, **more)


def error(repo, *options, **more):
    return by_name(check(repo, *options, code=2, **more))["micro"]["message"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def with_server(repo):
    repo.write("server.py", SERVER)
    repo.write("client.py", CLIENT)


@pytest.mark.parametrize("ending", ["", " || true"])
def test_one_port_for_both_servers_is_an_error(repo, ending):
    port = free_port()
    with_server(repo)
    start(repo, f"setup: {PYTHON} server.py {port}{ending}", f"{PYTHON} client.py {port}")
    assert f"share port {port}" in error(repo)


def test_a_socket_that_the_base_takes_over_is_an_error(repo):
    with_server(repo)
    start(repo, f"setup: {PYTHON} server.py $HOME/s", f"{PYTHON} client.py $HOME/s")
    assert f"share the socket {repo.home}/s" in error(repo)


def test_a_socket_in_each_arms_own_tree_is_not_shared(repo):
    with_server(repo)
    start(repo, f"setup: {PYTHON} server.py s", f"{PYTHON} client.py s")
    assert "warnings" not in check(repo, code=1)


@pytest.mark.parametrize("from_working_tree", [True, False])
def test_a_server_from_before_the_check_matters_if_it_is_the_projects(repo, from_working_tree):
    port = free_port()
    repo.write("client.py", CLIENT)
    start(repo, "", f"{PYTHON} client.py {port}")
    program = repo.write("../home/server.py", SERVER.replace("os.fork()", "print(flush=True)"))
    script(repo, {"a": 100}, "../home/result.json")
    with subprocess.Popen([*PYTHON.split(), program, str(port)], stdout=subprocess.PIPE,
                          cwd=repo.path if from_working_tree else repo.home) as server:
        try:
            server.stdout.readline()
            report = check(repo, "--strict", code=int(from_working_tree))
        finally:
            server.kill()
    assert (f"port {port}" in str(report.get("warnings"))) == from_working_tree


@pytest.mark.parametrize("place", ["HOME/target", "TREE/elsewhere"])
def test_each_arm_gets_a_cargo_target_folder_of_its_own(repo, place):
    start(repo, "build: mkdir -p $CARGO_TARGET_DIR && cp result.json $CARGO_TARGET_DIR",
          "cat $CARGO_TARGET_DIR/result.json")
    folder = place.replace("HOME", str(repo.home)).replace("TREE", str(repo.path))
    for _ in ("built", "reused"):
        assert "warnings" not in check(repo, env={"CARGO_TARGET_DIR": folder}, code=1)


def test_a_search_path_into_the_working_tree_leads_each_arm_to_its_own(repo):
    repo.write("src/app.py", f"print({run_file({'a': 100})!r})")
    start(repo, "", f"{PYTHON} -m app")
    repo.write("src/app.py", f"print({run_file({'a': 3000})!r})")
    report = check(repo, env={"PYTHONPATH": str(repo.path / "src")}, code=1)
    assert "warnings" not in report


@pytest.mark.parametrize("top", [
    "build: cp result.json $HOME/out",
    "build: cp -u result.json $HOME/out",
    "setup: cp result.json $HOME/out",
    "setup: test -e $HOME/out || cp result.json $HOME/out\nteardown: rm -f $HOME/out",
    "setup: ln -sf $PWD/result.json $HOME/out"])
def test_a_file_that_holds_one_arms_version_is_an_error_every_time(repo, top):
    start(repo, top, "cat $HOME/out")
    for _ in range(2):
        assert f"share {repo.home}/out" in error(repo)


def test_an_install_that_leads_head_to_the_base_is_an_error(repo):
    start(repo, "build: ln -sf $PWD/result.json $HOME/out", "cat $HOME/out")
    assert "head uses result.json from the base" in error(repo)


@pytest.mark.parametrize("top", [
    "build: echo data >$HOME/data",
    "build: test -e $HOME/data || echo data >$HOME/data",
    "setup: cat result.json >/dev/null; echo data >$HOME/data",
    "setup: head -c 9 /dev/urandom >$HOME/data",
    "prepare: cp result.json $HOME/data"])
def test_data_that_is_the_same_for_all_may_be_shared(repo, top):
    start(repo, top, "cat $HOME/data >/dev/null; cat result.json")
    for _ in range(2):
        assert "warnings" not in check(repo, code=1)


def test_data_that_the_bases_build_wrote_first_may_be_shared(repo):
    start(repo, "build: test -e $HOME/data || echo data >$HOME/data",
          "cat $HOME/data >/dev/null; cat result.json", end=SIZED)
    for _ in range(2):
        assert "warnings" not in check(repo, code=1)


@pytest.mark.parametrize("copy", ["cp", "cp -u"])
def test_a_product_that_heads_copy_shares_is_an_error(repo, copy):
    start(repo, f"build: {copy} result.json $HOME/out", "cat $HOME/out", end=SIZED)
    assert f"share {repo.home}/out" in error(repo)


def test_a_program_that_only_the_bases_build_wrote_is_warned_of(repo):
    start(repo, "build: test -e $HOME/show || cp /bin/cat $HOME/show", "$HOME/show result.json",
          end=SIZED)
    assert "only the base's build wrote" in check(repo, code=1)["warnings"][0]


def test_what_setup_wrote_before_head_was_copied_is_not_put_down_to_a_build(repo):
    repo.write(".gitignore", "*.log\n")
    repo.write("notes.log", "")
    start(repo, "build: 'true'\nsetup: test -e $HOME/data || touch $HOME/data",
          "ls >/dev/null; cat $HOME/data result.json")
    report = check(repo, code=1)
    assert "clean copy" in str(report["suites"][0]["asides"]) and "warnings" not in report


def test_what_heads_run_leaves_for_the_base_is_warned_of(repo):
    start(repo, "", "test -e $HOME/out || cp result.json $HOME/out; cat $HOME/out")
    assert f"{repo.home}/out" in repo.json("check", "--strict", code=1)["warnings"][0]


def test_a_build_that_writes_through_a_link_is_an_error_every_time(repo):
    repo.write(".gitignore", "built.json\n")
    repo.write("built.json", "")
    start(repo, "link: [built.json]\nbuild: cp result.json built.json", "cat built.json")
    for _ in range(2):
        report = repo.json("check", code=2)
        assert "wrote into the working tree" in report["warnings"][0]
        assert "built.json" in by_name(report)["micro"]["message"]


def editable_install(repo):
    repo.write("src/app.py", "print(open('result.json').read())")
    repo.write(".gitignore", ".venv\n__pycache__\n")
    repo.run("/usr/bin/python3", "-m", "venv", "--without-pip", ".venv")
    [packages] = repo.path.glob(".venv/lib/*/site-packages")
    (packages / "app.pth").write_text(f"{repo.path}/src\n")


@pytest.mark.parametrize("top, python", [("link: [.venv]", ".venv/bin/python"),
                                         ("", "TREE/.venv/bin/python")])
def test_an_editable_install_is_an_error_once_it_hides_a_change(repo, top, python):
    editable_install(repo)
    start(repo, top, f"{python} -m app", head=100)
    [warning] = check(repo)["warnings"]
    assert "may really be running head's code" in warning and "PYTHONPATH" in warning
    repo.write("src/app.py", f"print({run_file({'a': 300})!r})")
    assert "the base uses src/app.py from the working tree" in error(repo)


def test_a_path_to_the_working_tree_is_found_however_deep_it_is_hidden(repo):
    repo.write("outer.sh", "sh inner.sh")
    repo.write("inner.sh", f"cat {repo.path}/result.json")
    start(repo, "", "sh outer.sh")
    assert "the base uses result.json from the working tree" in error(repo)


def test_a_program_that_no_arm_provides_is_warned_of(repo):
    tool = repo.write("../home/tool", f"#!/bin/sh\necho '{run_file({'a': 100})}'", executable=True)
    start(repo, "", str(tool))
    assert "no file of its own version" in repo.json("check")["warnings"][0]


@pytest.mark.parametrize("top, command", [
    ("", "cat TREE/result.json"),
    ("dir: TREE", "cat result.json"),
    ("build: cp TREE/result.json copy", "cat copy"),
    ("setup: cp TREE/result.json copy", "cat copy"),
    ("link: [bin]", "bin/tool result.json")])
def test_a_way_to_heads_code_is_warned_of_before_it_does_harm(repo, top, command):
    repo.write("bin/.gitignore", "*")
    repo.write("bin/tool", '#!/bin/sh\ncat "$@"\n', executable=True)
    start(repo, top, command, head=100)
    [warning] = check(repo)["warnings"]
    assert "may really be running head's code" in warning


def test_a_base_that_is_built_from_heads_changed_file_is_an_error(repo):
    start(repo, "build: cp TREE/result.json copy", "cat copy")
    assert "the base uses result.json from the working tree" in error(repo)


def test_a_command_that_was_not_observed_is_said_to_be_unproven(repo):
    branched(repo, {}, "warmup: 0\nadvisory: true\nbenchmarks: [{name: x, run: cat result.json}]")
    report = repo.json("check", "--runs", "1")
    assert "nothing shows that each version ran its own code" in str(report["suites"][0]["notes"])


@pytest.mark.parametrize("top, command, env", [
    ("link: [data]\nsetup: ls TREE/data", "cat result.json", {}),
    ("setup: cat TREE/data/.gitignore", "cat result.json", {}),
    ("link: [.venv]", ".venv/bin/tool result.json", {}),
    ("", "tool result.json", {"PATH": "TREE/.venv/bin:/usr/bin", "VIRTUAL_ENV": "TREE/.venv"}),
    ("env: {PYTHONPATH: '${BENCHGATE_ROOT}/../src'}", "cat $BENCHGATE_ROOT/result.json", {}),
    ("setup: echo TREE-data /usr/lib", "cat ./result.json", {})])
@pytest.mark.measures_all
def test_ordinary_arrangements_are_not_warned_of(repo, top, command, env):
    repo.write("data/.gitignore", "*")
    repo.write(".venv/.gitignore", "*")
    repo.write(".venv/pyvenv.cfg", "home = /usr/bin")
    repo.write(".venv/bin/tool", '#!/bin/sh\ncat "$@"\n', executable=True)
    start(repo, top, command, head=100)
    env = {name: value.replace("TREE", str(repo.path)) for name, value in env.items()}
    report = repo.json("check", "--strict", "--runs", "5", "--cache", ".cache", env=env)
    assert verdicts(report) == {"micro/a": "unchanged"}
    assert not repo.git("status", "--porcelain")
