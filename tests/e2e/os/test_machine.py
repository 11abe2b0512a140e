"""Containers' limits, imitated by mounts that only the program under test sees."""
import json
import os
import pathlib
import re
import subprocess

import pytest

from scratch import BENCHGATE, verdicts
from scripted import STORED, branched, script

PRIVATE = ["unshare", "--map-root-user", "--mount"]
pytestmark = pytest.mark.skipif(
    subprocess.run([*PRIVATE, "mount", "--bind", "/tmp", "/sys/fs/cgroup"],
                   capture_output=True).returncode != 0,
    reason="this system allows no private mounts")
CORES = len(os.sched_getaffinity(0))
HALF = {"cpu/cpu.cfs_quota_us": "25000\n", "cpu/cpu.cfs_period_us": "50000\n"}


def limited(project, files, *arguments, groups="0::/\n", **options):
    top = pathlib.Path(project.run("mktemp", "-d", "-p", project.home).stdout.strip())
    for name, text in (files | {"own": groups}).items():
        project.write(top / name, text)
    return project.run(*PRIVATE, "sh", "-ec", 'mount --bind "$0" /sys/fs/cgroup\n'
                       'mount --bind "$0/own" /proc/$$/cgroup\nexec "$@"', top, BENCHGATE,
                       *arguments, **options).stdout


@pytest.mark.parametrize("files, groups, cores", [
    ({"cpu.max": "max 100000\n"}, "0::/\n", CORES),
    ({"cpu.max": "100000 100000\n"}, "0::/\n", 1),
    ({"cpu.max": "50000 100000\n"}, "0::/../outside\n", 0.5),
    ({"cpu.max": "999900000 100000\n"}, "", CORES),
    ({"a/cpu.max": "25000 100000\n", "a/b/cpu.max": "50000 100000\n"}, "0::/a/b\n", 0.25),
    (HALF, "3:cpu,cpuacct:/docker/unseen\n0::/\n", 0.5),
    (HALF | {"cpu/cpu.cfs_quota_us": "-1\n"}, "3:cpu:/\n", CORES),
    ({name.replace("/", "/a/"): text for name, text in HALF.items()},
     "4:cpuset:/b\n3:cpuacct,cpu:/a\n", 0.5),
])
def test_a_quota_counts_in_the_name(repo, files, groups, cores):
    branched(repo, {"a": 100})
    run = json.loads(limited(repo, files, "run", "--runs", "1", "--json", "-", groups=groups))
    assert run["machine"]["name"].endswith(f"-{cores}core")
    assert run["machine"]["cpu_limit"] == cores


def test_a_baseline_under_the_former_name_is_found_and_carried_over(repo):
    branched(repo, {"a": 100, "b": 100})
    limited(repo, {}, "record", "--runs", "3")
    repo.commit()
    check = ("check", "--against", "HEAD", *STORED, "--json", "-")
    assert "no baseline" in limited(repo, HALF, *check, code=2), "it is an unlimited machine's"

    old, = repo.path.glob("baselines/core/*.json")
    old.write_text(re.sub(r', "cpu_limit": \d+', "", old.read_text()))
    repo.commit()
    script(repo, {"a": 200, "b": 100})
    assert verdicts(json.loads(limited(repo, HALF, *check, code=1))) == {
        "micro/a": "regressed", "micro/b": "unchanged"}
    limited(repo, HALF, "record", "--runs", "3", "--filter", "micro/a")
    new, = repo.path.glob("baselines/core/*-0.5core.json")
    assert "micro/b" in new.read_text()


@pytest.mark.once
def test_a_system_with_nowhere_to_run_the_launcher_from(repo):
    branched(repo, {"a": 100})
    repo.run("cc", "-shared", "-o", "stub.so", "-x", "c", "-",
             input="int memfd_create(void) { return -1; }")
    said = repo.run(*PRIVATE, "sh", "-ec", 'mount -t tmpfs -o noexec none "$TMPDIR"\n'
                    'LD_PRELOAD=./stub.so "$0" run', BENCHGATE, env={"TMPDIR": str(repo.home)},
                    code=2).stderr
    assert "TMPDIR" in said and "noexec" in said
