"""`service`: a server for each arm, which is measured too, and always ended."""
import json
import os
import signal
import subprocess
import time

import pytest

from scratch import BENCHGATE, by_name, verdicts
from scripted import branched, script

PYTHON = "/usr/bin/python3 -S"
SERVER = """\
import os, socket, sys, time
kept = []
def spin(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
def in_child(work):
    os.fork() or (work(), os._exit(0))
    os.wait()
def first_time(name):
    return not os.path.exists(name := os.environ["HOME"] + "/" + name) and open(name, "w")
with open(os.environ["HOME"] + "/started", "a") as log:
    print(os.getpid(), sys.argv[1], file=log)
{start}
server = socket.create_server(("127.0.0.1", int(sys.argv[1])))
while True:
    with server.accept()[0] as client:
        if client.recv(1):
            {work}
            client.sendall(open("result.json", "rb").read())
"""
CLIENT = """
    import socket, sys
    with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as server:
        server.send(b"?")
        print(server.makefile().read())
    """
ONLY_THE_SERVICES_TIME = "thresholds: {time: 10000%, metrics: {service_cpu_time: 10%}}"
SERVICE = f"{PYTHON} server.py $BENCHGATE_PORT"


def serve(repo, work="pass", start=""):
    repo.write("server.py", SERVER.format(work=work, start=start))


def begin(repo, keys="", service=SERVICE, results=True, port="$BENCHGATE_PORT", **base):
    serve(repo, **base)
    repo.write("client.py", CLIENT)
    branched(repo, {"a": 100}, f"""{keys}
service: {service}
benchmarks:
  - name: api
    run: {PYTHON} client.py {port}
    {"format: benchgate" if results else ONLY_THE_SERVICES_TIME}
""")


def check(repo, *options, code=0):
    return repo.json("check", "--no-explain", "--runs", "10", *options, code=code)


def started(repo):
    return [line.split() for line in (repo.home / "started").read_text().splitlines()]


def survivors(repo):
    return [pid for pid, _ in started(repo) if os.path.exists(f"/proc/{pid}")]


def test_each_arm_has_one_server_of_its_own_on_its_own_port(repo):
    begin(repo, "advisory: [service_cpu_time]")
    script(repo, {"a": 80})
    report = check(repo)
    assert by_name(report)["api/a"]["metrics"]["time"]["head"] == 80 and "warnings" not in report
    assert len({port for _, port in started(repo)}) == len(started(repo)) == 2
    assert not survivors(repo)


def test_every_command_gets_the_port_and_they_run_in_order(folder):
    folder.write("suites/core.yaml", """
        env: {URL: "localhost:${BENCHGATE_PORT}"}
        setup: echo setup $BENCHGATE_PORT >>log
        service: trap 'echo stopped $BENCHGATE_PORT >>log; exit' TERM;
          echo service $BENCHGATE_PORT >>log; sleep 60 & wait
        ready: grep -q "service $BENCHGATE_PORT" log
        teardown: echo teardown $BENCHGATE_PORT >>log
        benchmarks: [{name: x, run: 'echo run ${URL#*:} >>log'}]
        """)
    assert "service RSS" in folder.gate("run", "--runs", "1").stdout
    steps, ports = zip(*(line.split() for line in folder.read("log").splitlines()))
    assert list(dict.fromkeys(steps)) == ["setup", "service", "run", "stopped", "teardown"]
    assert len(set(ports)) == 1 and int(ports[0]) > 1023


@pytest.mark.slow
@pytest.mark.parametrize("results", [True, False])
@pytest.mark.parametrize("work, metric", [
    ("kept.append(b'x' * (4 << 20))", "service_peak_rss"), ("spin(0.05)", "service_cpu_time"),
    ("in_child(lambda: spin(0.1))", "service_cpu_time")])
def test_what_the_server_uses_is_gated(repo, results, work, metric):
    begin(repo, results=results)
    serve(repo, work)
    [result] = check(repo, code=1)["results"]
    assert result["metrics"][metric]["verdict"] == "regressed"


def load_test(repo, latency, rate):
    repo.write("result.json", json.dumps({
        "summary": {"requestsPerSec": rate}, "latencyPercentiles": {"p50": latency},
        "statusCodeDistribution": {"200": rate}}))


@pytest.mark.slow
@pytest.mark.parametrize("work, metric", [
    ("kept.append(b'x' * (4 << 20))", "service_peak_rss"), ("spin(0.06)", "service_cpu_time")])
@pytest.mark.parametrize("latency, rate, status", [(0.9, 2000, "warn"), (0.05, 100, "fail")])
def test_growth_that_more_requests_explain_only_warns(repo, work, metric, latency, rate, status):
    serve(repo, "spin(0.02)")
    repo.write("client.py", CLIENT)
    load_test(repo, 1, 100)
    repo.write("suites/core.yaml", json.dumps({"service": SERVICE, "benchmarks": [
        {"name": "api", "run": f"{PYTHON} client.py $BENCHGATE_PORT", "format": "oha"}]}))
    repo.commit()
    serve(repo, work)
    load_test(repo, latency, rate)
    [result] = check(repo, "--against", "HEAD", code=int(status == "fail"))["results"]
    assert (result["status"], result["metrics"][metric]["verdict"]) == (status, "regressed")


def test_cpu_time_is_that_of_one_sample(repo):
    begin(repo, work="spin(0.03)", start="spin(0.3)")
    used = by_name(repo.json("run", "--runs", "5"))["api/a"]["metrics"]["service_cpu_time"]
    assert 0.03e9 <= used["value"] < 0.06e9


def test_a_server_that_becomes_a_daemon_is_measured_and_ended(repo):
    daemon = ("os.fork() and sys.exit(); os.setsid(); kept.append(b'x' * (50 << 20))\n"
              "print(os.getpid(), 0, file=open(os.environ['HOME'] + '/started', 'a'))")
    begin(repo, start=daemon)
    used = by_name(repo.json("run", "--runs", "2"))["api/a"]["metrics"]["service_peak_rss"]
    assert used["value"] > 50 << 20 and not survivors(repo)


def test_a_server_may_log_as_much_as_it_likes(repo):
    begin(repo, "timeout: 20s", work="print('line\\n' * 500000, flush=True)")
    assert "api/a" in by_name(repo.json("run", "--runs", "2"))


@pytest.mark.slow
@pytest.mark.parametrize("keys, head, words", [
    ("", {"start": "sys.exit('last words')"}, "exited with status 1"),
    ("", {"start": "print('last words'); sys.exit()"}, "has ended"),
    ("", {"work": "kept.append(1); len(kept) == 4 and sys.exit('last words')"}, "status 1"),
    ("timeout: 2s", {"start": "print('last words', flush=True); time.sleep(60)"},
     "nothing listens on $BENCHGATE_PORT"),
    ("timeout: 2s\nready: echo not yet; false", {"start": "print('last words', flush=True)"},
     "`ready` exited with status 1: not yet")])
def test_a_server_that_dies_or_is_never_ready_is_an_error_with_its_log(repo, keys, head, words):
    begin(repo, keys)
    serve(repo, **head)
    result = by_name(check(repo, code=2))["api"]
    assert "the service" in result["message"] and words in result["message"]
    assert "last words" in result["output"] and not survivors(repo)


@pytest.mark.slow
def test_a_bases_server_that_dies_once_is_started_again(repo):
    begin(repo, work="kept.append(1); len(kept) == 3 and first_time('died') and sys.exit(1)")
    serve(repo)
    script(repo, {"a": 300})
    assert verdicts(check(repo, code=1)) == {"api/a": "regressed"}


@pytest.mark.slow
def test_one_unlucky_server_fails_nothing(repo):
    begin(repo, "advisory: [service_cpu_time]")
    serve(repo, start="first_time('unlucky') and kept.append(b'x' * (50 << 20))")
    assert "not when measured again" in str(by_name(check(repo))["api/a"]["notes"])


def test_a_fixed_port_is_an_error(repo):
    port = "$(cat $HOME/port)"
    begin(repo, "setup: test -e $HOME/port || echo $BENCHGATE_PORT >$HOME/port\n"
          f"ready: {PYTHON} client.py {port}", f"{PYTHON} server.py {port}", port=port)
    assert "share port" in by_name(check(repo, code=2))["api"]["message"]


def test_a_server_from_the_working_tree_is_an_error(repo):
    begin(repo, service=f"{PYTHON} {repo.path}/server.py $BENCHGATE_PORT")
    serve(repo, "spin(0.05)")
    assert "server.py from the working tree" in by_name(check(repo, code=2))["api"]["message"]


def test_a_change_cannot_drop_its_service_unnoticed(repo):
    branched(repo, {"a": 100}, "service: sleep 60\nready: 'true'\n"
             "benchmarks: [{name: api, run: cat result.json, format: benchgate}]")
    repo.write("suites/core.yaml", repo.read("suites/core.yaml").split("\n", 2)[2])
    result = by_name(check(repo, "--strict", code=1))["api/a"]
    assert result["metrics"]["service_peak_rss"]["verdict"] == "missing"


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_server_that_ignores_signals_is_ended_when_the_check_is(repo, stop):
    begin(repo, start="import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)",
          work="first_time('asked'); time.sleep(60)")
    gate = subprocess.Popen([BENCHGATE, "check"], cwd=repo.path, env=repo.env,
                            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not (repo.home / "asked").exists():
        assert gate.poll() is None
        time.sleep(0.01)
    gate.send_signal(stop)
    assert gate.wait(30) == -stop
    patience = time.monotonic() + 30
    while survivors(repo):
        assert time.monotonic() < patience
        time.sleep(0.01)
