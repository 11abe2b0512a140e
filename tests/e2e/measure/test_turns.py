"""Long commands take turns where that is safe. A command knows that it did by its SIGCONTs."""
import os
import platform
import socket
import subprocess

import pytest

from counting import PROGRAMS
from scratch import by_name

pytestmark = [pytest.mark.measures_all, pytest.mark.may_be_undecided]

PROGRAM = """\
import os, signal, socket, threading, time
resumed = []
signal.signal(signal.SIGCONT, lambda *_: resumed.append(1))

def spin(seconds, clock=time.thread_time):
    until = clock() + seconds
    while clock() < until:
        sum(range(20000))  # reading this clock is a system call

{}
with open("resumed", "a") as log:
    print(len(resumed), file=log)
"""
SPIN = "spin(0.25)"


def start(repo, base, head=None, keys=""):
    repo.write("suites/core.yaml",
               f"{keys}\nbenchmarks: [{{name: x, run: /usr/bin/python3 -S program.py}}]")
    repo.write("program.py", PROGRAM.format(base))
    repo.commit()
    repo.write("program.py", PROGRAM.format(head or base) + "# changed\n")


def resumptions(repo):
    return [int(count) for count in repo.read("resumed").split()]


def ratio(report):
    return by_name(report)["x"]["metrics"]["time"]["ratio"]


@pytest.mark.slow
@pytest.mark.parametrize("work", [
    SPIN, SPIN + "; open('own-file', 'w')",
    "other = threading.Timer(0, int); other.start(); other.join(); " + SPIN,
    SPIN + "; open(os.environ['HOME'] + f'/{os.getpid()}', 'w')",
    SPIN + "; import tempfile; tempfile.TemporaryFile(dir=os.environ['HOME'])",
    "threading.Thread(target=time.sleep, args=[0.1]).start(); " + SPIN,
    SPIN + "; server = socket.create_server(('127.0.0.1', 0)); "
           "socket.create_connection(server.getsockname())",
])
def test_a_long_command_takes_turns(repo, work):
    start(repo, work)
    repo.gate("check", "--runs", "1")
    assert max(resumptions(repo)) > 5


@pytest.mark.slow
@pytest.mark.parametrize("work, keys", [
    ("spin(0.01)", ""),
    (SPIN, "pairing: sequential"),
    (SPIN, "warmup: 0"),
    (SPIN, "prepare: touch $HOME/shared"),
    (SPIN + "; signal.signal(signal.SIGALRM, lambda *_: 0); "
            "signal.setitimer(signal.ITIMER_REAL, 0.05); time.sleep(0.1)", ""),
    (SPIN + "; import ctypes; c = ctypes.CDLL(None); timer = c.timerfd_create(1, 0); "
            "c.timerfd_settime(timer, 0, (ctypes.c_long * 4)(0, 0, 0, 10**7), None); "
            "os.read(timer, 8)", ""),
    (SPIN + "; open(os.environ['HOME'] + '/shared', 'w')", ""),
    (SPIN + "; os.mkdir(os.environ['HOME'] + '/lock'); os.rmdir(os.environ['HOME'] + '/lock')", ""),
    (SPIN + "; os.fsync(os.open('own-file', os.O_CREAT | os.O_WRONLY))", ""),
    (SPIN + "; os.fork() or (os.setsid(), os._exit(0)); os.wait()", ""),
    (SPIN + "; time.sleep(0.5)", ""),
])
def test_in_doubt_the_arms_run_one_after_the_other(repo, work, keys):
    start(repo, work, keys=keys)
    repo.gate("check", "--runs", "1")
    assert max(resumptions(repo)) == 0


@pytest.mark.slow
def test_servers_on_one_port_run_one_after_the_other(repo):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    start(repo, f"server = socket.create_server({address}); {SPIN}")
    repo.gate("check", "--runs", "1")
    assert max(resumptions(repo)) == 0


@pytest.mark.slow
def test_a_file_written_through_a_link_is_shared(repo):
    repo.write(".gitignore", "data\n")
    repo.write("data/file", "")
    start(repo, SPIN + "; open('data/file', 'w')", keys="link: [data]")
    repo.gate("check", "--runs", "1")
    assert max(resumptions(repo)) == 0


@pytest.mark.slow
def test_turns_do_not_hide_added_sleeps(repo):
    start(repo, "for _ in range(50): spin(0.008)",
          "for _ in range(50): spin(0.008); time.sleep(0.005)")
    assert ratio(repo.json("check", "--runs", "1")) > 1.3
    assert max(resumptions(repo)) > 5


@pytest.mark.slow
def test_turns_do_not_hide_the_sleeps_of_a_thread(repo):
    start(repo, "spin(0.25)", "other = threading.Thread(target=time.sleep, args=[1]); "
                              "other.start(); spin(0.25); other.join()")
    assert by_name(repo.json("check", "--runs", "1"))["x"]["metrics"]["time"]["head"] > 0.9e9
    assert max(resumptions(repo)) > 5


@pytest.mark.slow
@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core has no parallelism to lose")
def test_lost_parallelism_counts(repo):
    # The processes share a queue. With half each, a busy machine lets one of them finish early.
    start(repo, "jobs, filler = os.pipe(); os.write(filler, bytes(80)); os.close(filler)\n"
                "child = os.fork()\n"
                "while os.read(jobs, 1): spin(0.01)\n"
                "os.wait() if child else os._exit(0)", "spin(0.8)")
    assert ratio(repo.json("check", "--runs", "1")) > 1.3
    assert max(resumptions(repo)) > 5


@pytest.mark.slow
def test_a_command_that_fails_in_turns_is_run_without_them(repo):
    start(repo, SPIN + "; resumed and (open('failed', 'w'), exit(1))")
    result = by_name(repo.json("check", "--runs", "1"))["x"]
    assert (repo.path / "failed").exists() and result["metrics"]["time"]["runs"] == 1


@pytest.mark.slow
def test_a_command_that_follows_the_clock_is_run_without_turns(repo):
    # As a loop that ends at a set time would, it does far less when it is stopped.
    start(repo, "spin(0.1); spin(0 if resumed else 0.4)")
    assert by_name(repo.json("check", "--runs", "1"))["x"]["metrics"]["time"]["head"] > 0.45e9


@pytest.mark.slow
@pytest.mark.parametrize("command", ["check", "doctor"])
def test_threads_without_a_spare_core_are_noted(repo, command):
    start(repo, "children = os.fork(), os.fork(); spin(0.2); children[1] and os.wait(); "
                "os.wait() if all(children) else os._exit(0)")
    one_core = {min(os.sched_getaffinity(0))}
    done = repo.gate(command, "--runs", "2", preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert "parallelism was not judged" in done.stdout, done.stdout


@pytest.mark.slow
def test_neighbours_do_not_add_to_the_time_of_threads(repo):
    # Two processes share one core, so their time is their CPU time. Neighbours make it tenfold.
    core = min(os.sched_getaffinity(0))
    # They keep pinning themselves, since a pin that is set just as a turn begins can be lost.
    start(repo, "child = os.fork()\n"
                f"for _ in range(22): os.sched_setaffinity(0, [{core}]); spin(0.005)\n"
                "os.wait() if child else os._exit(0)")
    neighbours = [subprocess.Popen(["taskset", "-c", str(core), "sh", "-c", "while :; do :; done"])
                  for _ in range(18)]
    try:
        metrics = by_name(repo.json("check", "--runs", "1"))["x"]["metrics"]
    finally:
        for neighbour in neighbours:
            neighbour.kill()
            neighbour.wait()
    assert max(resumptions(repo)) > 5
    assert 0.75 < metrics["time"]["head"] / metrics["cpu_time"]["head"] < 4


def test_observing_does_not_get_in_a_debuggers_way(repo):
    start(repo, "import ctypes; child = os.fork(); "
                "child or os._exit(ctypes.CDLL(None).ptrace(0, 0, 0, 0)); "
                "assert os.wait()[1] == 0")
    assert by_name(repo.json("check", "--runs", "1"))["x"]["metrics"]["time"]["runs"] == 1
    assert len(resumptions(repo)) >= 2  # The observed warm-up got to its end too.


def check_harness(repo, run, build="true"):
    """One round of a harness that prints "NAME took MILLISECONDS"."""
    repo.write("suites/core.yaml", f"""
        build: {build} && true
        advisory: true
        benchmarks:
          - {{name: x, run: {run}, format: text, figures: [{{match: (.*) took (.*), unit: ms}}]}}
        """)
    repo.write("naps", "1")
    repo.commit()
    repo.write("naps", "0")
    report = repo.json("check", "--runs", "1", "--no-explain")
    times = {name: result["metrics"]["time"] for name, result in by_name(report).items()}
    return times, " ".join(report["suites"][0].get("notes", []))


# Each works for 300 ms of CPU time, and the base sleeps for 1500 ms besides. A sleeping arm keeps
# its turn, so by the true clock head would take seven times as long as it does alone.
C = """
    #include <signal.h>
    #include <stdio.h>
    #include <time.h>
    #include <unistd.h>
    static volatile int resumed, sink;
    static void count(int signal) { resumed++; }
    static double ms(clockid_t clock) {
        struct timespec now;
        clock_gettime(clock, &now);
        return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
    }
    int main(void) {
        int naps = fgetc(fopen("naps", "r")) == '1';
        signal(SIGCONT, count);
        double start = ms(CLOCK_MONOTONIC);
        for (int step = 1; step <= 30; step++) {
            while (ms(CLOCK_THREAD_CPUTIME_ID) < step * 10)
                for (int i = 0; i < 300000; i++) sink = i;
            for (struct timespec left = {0, 50000000}; naps && nanosleep(&left, &left);) {}
        }
        printf("work took %f\\n", ms(CLOCK_MONOTONIC) - start);
        fprintf(fopen("resumed", "a"), "%d\\n", resumed);
    }
    """
GO = """
    package main
    import ("fmt"; "os"; "os/signal"; "syscall"; "time")
    var sink int
    func cpu() time.Duration {
        var used syscall.Rusage
        syscall.Getrusage(0, &used)
        return time.Duration(used.Utime.Nano() + used.Stime.Nano())
    }
    func main() {
        naps, _ := os.ReadFile("naps")
        resumed := make(chan os.Signal, 1000)
        signal.Notify(resumed, syscall.SIGCONT)
        start := time.Now()
        for step := time.Duration(1); step <= 30; step++ {
            for cpu() < step * 10 * time.Millisecond { for i := 0; i < 300000; i++ { sink += i } }
            if naps[0] == '1' { time.Sleep(50 * time.Millisecond) }
        }
        fmt.Println("work took", time.Since(start).Seconds() * 1000)
        log, _ := os.OpenFile("resumed", os.O_APPEND | os.O_CREATE | os.O_WRONLY, 0666)
        fmt.Fprintln(log, len(resumed))
    }
    """
JAVA = """
    import java.io.*;
    public class Work {
        static volatile int resumed, sink;
        public static void main(String[] arguments) throws Exception {
            boolean naps = new FileReader("naps").read() == '1';
            sun.misc.Signal.handle(new sun.misc.Signal("CONT"), signal -> resumed++);
            var threads = java.lang.management.ManagementFactory.getThreadMXBean();
            long before = threads.getCurrentThreadCpuTime(), start = System.nanoTime();
            for (long step = 1; step <= 30; step++) {
                while (threads.getCurrentThreadCpuTime() - before < step * 10000000)
                    for (int i = 0; i < 30000; i++) sink = i;
                if (naps) Thread.sleep(50);
            }
            System.out.println("work took " + (System.nanoTime() - start) / 1e6);
            try (var log = new FileWriter("resumed", true)) { log.write(resumed + "\\n"); }
        }
    }
    """
HARNESSES = {
    "c": ("work.c", C, "./work", "cc -o work work.c"),
    "go": ("work.go", GO, "./work", "go build -o work work.go"),
    "stripped go": ("work.go", GO, "./work", "go build -buildmode=pie -ldflags=-s -o work work.go"),
    "java": ("Work.java", JAVA, "java Work", "javac Work.java"),
}


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("language", HARNESSES)
def test_a_harness_reports_in_turns_what_it_does_alone(repo, language):
    file, source, run, build = HARNESSES[language]
    if file.endswith(".go") and platform.machine() != "x86_64":
        pytest.skip("Go has a clock of its own only on x86-64")
    repo.write(file, source)
    times, notes = check_harness(repo, run, build)
    assert "one after the other" not in notes and resumptions(repo)[-1] > 5
    assert 200e6 < times["x/work"]["head"] < 900e6 and 1700e6 < times["x/work"]["base"]


@pytest.mark.slow
def test_the_clock_is_the_arms_own_while_a_late_process_loads_its_libraries(repo):
    # Node takes its origin of time there, and a clock that went back would make it spin for ever.
    repo.write("early.c", """
        #include <time.h>
        struct timespec origin;
        __attribute__((constructor)) static void start(void)
        { clock_gettime(CLOCK_MONOTONIC, &origin); }
        """)
    repo.write("late.c", """
        #include <time.h>
        extern struct timespec origin;
        int main(void) {
            struct timespec now;
            clock_gettime(CLOCK_MONOTONIC, &now);
            return (now.tv_sec - origin.tv_sec) * 1e9 + now.tv_nsec < origin.tv_nsec;
        }
        """)
    repo.write("work.c", C)
    _, notes = check_harness(repo, "./work && ./late",
                             "cc -o work work.c && cc -shared -fPIC -o early.so early.c"
                             " && cc -o late late.c ./early.so")
    assert "one after the other" not in notes and resumptions(repo)[-1] > 5


@pytest.mark.slow
def test_a_static_program_is_noticed_and_run_one_after_the_other(repo):
    repo.write("work.c", C)
    _, notes = check_harness(repo, "./work", "cc -static -o work work.c")
    assert "one after the other" in notes and "static program" in notes
    assert resumptions(repo)[-1] == 0


@pytest.mark.slow
def test_a_harness_that_counts_cycles_is_noticed_and_run_one_after_the_other(repo):
    # A cycle counter would run on through the other arm's turns.
    repo.write("program.py", PROGRAM.format(f"{SPIN}; print('work took', 20 if resumed else 10)"))
    times, notes = check_harness(repo, "/usr/bin/python3 -S program.py")
    assert "a clock that cannot be stopped" in notes
    assert times["x/work"]["head"] == times["x/work"]["base"] == 10e6


@pytest.mark.slow
def test_every_wait_lasts_in_full_while_another_thread_takes_turns(repo):
    times, _ = check_harness(
        repo, "./work", f"cc -D_GNU_SOURCE -pthread -o work {PROGRAMS / 'waiting_cases.c'}")
    assert resumptions(repo)[-1] == 1 and len(times) == 17
    assert {name: time["head"] for name, time in times.items() if time["head"] < 39.9e6} == {}
