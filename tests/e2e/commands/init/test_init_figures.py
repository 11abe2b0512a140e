"""A command that prints its own speed may run for a fixed time, so `init` gates what it prints."""
import pytest

from test_init import measured, written


def figures_of(folder):
    """Returns each result's figure, in nanoseconds or as a rate."""
    return {name.split("/", 1)[1]: list(result["metrics"].values())[0]["value"]
            for name, result in measured(folder).items()}


@pytest.mark.parametrize("first, later, expected", [
    ("pack  12.5 MB/s\n", "pack 8.0 MB/s\n", {"pack": 8e6}),
    ("Keys: 16 bytes\nfill   :  1.5 micros/op;  60 MB/s\nfillsync :  9 micros/op (10 ops)\n",
     "fill   : 12.5 micros/op;  6 MB/s\nfillsync : 7 micros/op (10 ops)\n",
     {"fill": 12500, "fillsync": 7000}),
    (" |-text :  100 -> 50 (2.0), 1.0 MB/s\r /-text :  100 -> 50 (2.0), 2.0 MB/s, 9 MB/s\r 1#\n",
     " \\-text :10000000 -> 7 (1.4), 1 MB/s\r =-text :10000000 -> 7 (1.4), 3 MB/s, 4 MB/s\r 1#\n",
     {"text": 3e6, "text-2": 4e6}),
    (" 1-sum : 9 it/s (2 MB/s)\r 2-sum : 8 it/s (1 MB/s)\r 5#sum : 9 it/s (2 MB/s)\r\n",
     " 1-sum : 1 it/s (2 MB/s)\r 5#sum : 4 it/s (2 MB/s)\n", {"sum": 1e9 / 4}),
    ("copy 64: 9001 loops, 5 ns\ncopy 640: 800 loops, 50 ns\n",
     "copy 64: 17 loops, 6 ns\ncopy 640: 3 loops, 70 ns\n", {"copy 64": 6, "copy 640": 70}),
    ("name     size  time (us)\n-----\nsort       10        1.5\nsort      100       20\n",
     "sort 10 2.5\nsort 100 30\n", {"sort 10": 2500, "sort 100": 30000}),
    ("| case | MB/s |\n|---|---|\n| a(b) | 1,200 |\n", "| a(b) | 900 |\n", {"a b": 9e8}),
    ("\x1b[32mget\x1b[0m\tavg 3 us \u00b1 1 us\tmax 90 us\n",
     "get\tavg 4 us \u00b1 2 us\tmax 1 us\n", {"get avg": 4000}),
    ("Requests/sec:  1500.5\nran for 10.0 s\n", "Requests/sec: 20\n", {"Requests/sec": 20}),
    ("  12 MB/s  pack\n  30 MB/s  unpack\n", "1 MB/s pack\n2 MB/s unpack\n",
     {"pack": 1e6, "unpack": 2e6}),
    ("parse ops_per_sec=1200.5\n", "parse ops_per_sec=4\n", {"parse ops_per_sec": 1e9 / 4}),
    ("small\nname  time\nread 1 us\nlarge\nname  time\nread 9 us\n",
     "small\nread 2 us\nlarge\nread 8 us\n", {"small read": 2000, "large read": 8000}),
    ("a:\n  5 MB/s\nb:\n  7 MB/s\n", "a:\n 1 MB/s\nb:\n 2 MB/s\n", {"a": 1e6, "b": 2e6}),
    ("name,MB/s,size\nparse,100,200\n", "parse,300,400\n", {"parse": 3e8}),
    ("text 9 -> 3 (x3.172), 5 MB/s\n", "text 9 -> 4 (x2.2), 6 MB/s\n", {"text": 6e6}),
    ("dump 950.1K ops/s\nFastest is dump 950.1K ops/s\n", "dump 2.0M ops/s\n", {"dump": 500}),
    ("std::sort 1 ns/op\nmax_element 2 ns/op\nmax: 9 ns\ndropped 3 msgs/s\n",
     "std::sort 3 ns/op\nmax_element 4 ns/op\n", {"std sort": 3, "max_element": 4}),
    ("walk took 900\u00b5s\n", "walk took 1.2ms\n", {"walk took": 1.2e6}),
])
@pytest.mark.parametrize("stream", ["", " >&2"])
def test_the_patterns_follow_the_figures(folder, stream, first, later, expected):
    folder.write("printed", first.encode())
    folder.gate("init", "--", "cat printed" + stream)
    assert written(folder)["benchmarks"][0]["format"] == "text"
    folder.write("printed", later.encode())
    assert figures_of(folder) == expected


@pytest.mark.parametrize("printed", [b"3 passed in 0.52s\n", b"converged after 12 iterations\n",
                                     b"wrote 12 MB to 3 files\n", b"\x00\xff\x01 binary"])
def test_a_command_that_prints_no_speed_is_timed(folder, printed):
    folder.write("bench.txt", printed)
    folder.gate("init", "--", "cat", "bench.txt")
    assert "format" not in written(folder)["benchmarks"][0]


@pytest.mark.parametrize("command, reason", [
    ("echo >>log; echo score: $(wc -l <log)", '"score: 1" differs from run to run'),
    ("echo >>log; echo bench: $(wc -l <log) iterations in 1.00 s", "differs from run to run"),
    ("echo >>log; echo bench, in 5 s: $(wc -l <log)", "differs from run to run"),
    ("echo parse 1,5 us", "LC_ALL=C"),
    ("echo parse 0,987 us", "LC_ALL=C"),
    ("echo parse 1,2345 us", "LC_ALL=C"),
    ("echo parse 1.234,5 us", "LC_ALL=C"),
    ("echo Requests/sec: 1500,5", "LC_ALL=C"),
    ("echo parse 1 234 567 ops/s", "LC_ALL=C"),
    ("echo >>log; echo case$(wc -l <log) 5 MB/s", "other lines in each run"),
    ("seq -f 'second %g: 5 MB/s' 300", "on over 200 lines"),
])
def test_it_says_why_figures_cannot_be_read(folder, command, reason):
    assert reason in folder.gate("init", "--", command, code=2).stderr
    assert not (folder.path / "suites").exists()


def test_a_remark_on_one_stream_does_not_hide_the_other(folder):
    folder.gate("init", "--", "echo load 3 us; echo parse 2 MB/s >&2")
    assert figures_of(folder) == {"load": 3000, "parse": 2e6}


def test_a_secret_on_a_line_stays_out_of_the_files(folder):
    folder.env["API_TOKEN"] = "abc+def/ghi.jkl99"
    folder.write("work", 'echo "auth $API_TOKEN 1 MB/s"; echo "pg://bob:pa55word@db 2 MB/s"')
    folder.gate("init", "--", "sh", "work")
    assert sorted(figures_of(folder).values()) == [1e6, 2e6]
    for path in folder.path / "suites/core.yaml", *(folder.path / "baselines/core").iterdir():
        assert "jkl99" not in path.read_text() and "pa55word" not in path.read_text()
