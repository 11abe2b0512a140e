"""A small project for each real harness, with two benchmarks: `steady` and `changed`.

Each runs a chain of dependent operations: 2000 of them in `steady`, and STEPS in `changed`.
"""
import collections
import re
import struct

from scratch import ROOT

# `needs` is the folder of ci/install-harnesses that it comes from, or None for Debian.
# `suite` is a suite's text, or the words after `benchgate init`.
Harness = collections.namedtuple("Harness", "needs suite files")
BARE_INIT = []


def documented(format):
    pages = "".join((ROOT / f"docs/{page}.md").read_text()
                    for page in ("c-cpp", "go", "rust", "python", "javascript", "java"))
    suites = re.findall(r"```yaml\n(.*?)```", pages, re.DOTALL)
    return next(suite for suite in suites if f"format: {format}\n" in suite)


def one_benchmark(format, run, more=""):
    return f"benchmarks:\n  - name: h\n    run: {run}\n    format: {format}\n    {more}\n"


CC_MIX = """
static unsigned long mix(int steps)
{
    static volatile unsigned long seed = 1;
    unsigned long x = seed;
    for (int i = 0; i < steps; i++)
        x = (x ^ x >> 7) * 31;
    return seed = x;
}
"""
GBENCH = {"micro.cc": "#include <benchmark/benchmark.h>" + CC_MIX + """
static void steady(benchmark::State &state) { for (auto _ : state) mix(2000); }
static void changed(benchmark::State &state) { for (auto _ : state) mix(STEPS); }
BENCHMARK(steady);
BENCHMARK(changed);
BENCHMARK_MAIN();
"""}


def catch2(version, headers, libraries):
    return {"CMakeLists.txt": f"""
        cmake_minimum_required(VERSION 3.16)
        project(mix CXX)
        find_package(Catch2 {version} REQUIRED PATHS TOOLS/conda)
        add_executable(tests tests.cc)
        target_link_libraries(tests {libraries})
        """, "tests.cc": headers + CC_MIX + """
TEST_CASE("mix", "[!benchmark]")
{
    BENCHMARK("steady") { return mix(2000); };
    BENCHMARK("changed") { return mix(STEPS); };
}
"""}


CATCH2_2 = catch2(2, "#define CATCH_CONFIG_MAIN\n#define CATCH_CONFIG_ENABLE_BENCHMARKING\n"
                     "#include <catch2/catch.hpp>", "Catch2::Catch2")
CATCH2_3 = catch2(3, "#include <catch2/benchmark/catch_benchmark.hpp>\n"
                     "#include <catch2/catch_test_macros.hpp>",
                  "Catch2::Catch2WithMain TOOLS/conda/lib/libstdc++.so.6")

PYTHON_MIX = {"mix.py": """
    def mix(steps):
        x = 1
        for _ in range(steps):
            x = (x ^ x >> 7) * 31 % 65521

    def steady():
        mix(2000)

    def changed():
        mix(STEPS)
    """}
PYTEST = PYTHON_MIX | {"benchmarks/test_it.py": """
    import mix

    def test_steady(benchmark):
        benchmark(mix.steady)

    def test_changed(benchmark):
        benchmark(mix.changed)
    """}
CODSPEED = PYTHON_MIX | {"benchmarks/test_it.py": """
    import mix, pytest
    from pytest_codspeed import BenchmarkFixture

    def test_steady(benchmark: BenchmarkFixture):
        benchmark(mix.steady)

    @pytest.mark.benchmark
    def test_changed():
        mix.changed()
    """}
ASV = PYTHON_MIX | {"benchmarks/__init__.py": "", "benchmarks/it.py": """
    import mix

    def time_steady():
        mix.steady()

    def time_changed():
        mix.changed()
    """, "asv.conf.json": """
    {"version": 1, "project": "mix", "repo": ".", "branches": ["main"],
     "environment_type": "virtualenv"}
    """}
ASV_SETTINGS = ASV | {"benchmarks/it.py": """
    import os, time
    fresh = []

    def time_uses_up():
        while fresh:
            time.sleep(fresh.pop())
    time_uses_up.setup = lambda: fresh.append(STEPS / 1e5)

    def timeraw_starts():
        return "import time; time.sleep(STEPS / 1e5)"

    for each in time_uses_up, timeraw_starts:
        each.number, each.repeat, each.rounds, each.warmup_time = 1, 3, 1, 0

    def track_matrix():
        return int(os.environ["BUILT"] + os.environ["UNBUILT"])

    def track_cached(cache):
        return cache
    track_cached.setup_cache = lambda: 4
    """, "asv.conf.json": ASV["asv.conf.json"].replace(
    "}", ', "matrix": {"env": {"BUILT": "3"}, "env_nobuild": {"UNBUILT": "4"}}}')}
PYPERF = PYTHON_MIX | {"it.py": """
    import mix, pyperf
    runner = pyperf.Runner(processes=1, values=3, min_time=0.02)
    runner.bench_func("steady", mix.steady)
    runner.bench_func("changed", mix.changed)
    """}

GO = {"go.mod": "module example.com/mix\n\ngo 1.19\n", "mix_test.go": """
    package mix

    import "testing"

    var seed uint64 = 1

    func mix(b *testing.B, steps int) {
        x := seed
        for i := 0; i < b.N*steps; i++ {
            x = (x ^ x>>7) * 31
        }
        seed = x
    }

    func Benchmark_steady(b *testing.B)  { mix(b, 2000) }
    func Benchmark_changed(b *testing.B) { mix(b, STEPS) }
    """}

RUST_MIX = """
fn mix(steps: u32) -> u64 {
    (0..black_box(steps)).fold(black_box(1u64), |x, _| (x ^ x >> 7).wrapping_mul(31))
}
"""
CARGO = '[package]\nname = "mix"\nversion = "0.1.0"\nedition = "2018"\n'
LIBTEST = {"Cargo.toml": CARGO, "src/lib.rs": "", "benches/micro.rs": """
#![feature(test)]
extern crate test;
use test::{black_box, Bencher};

#[bench]
fn steady(b: &mut Bencher) { b.iter(|| mix(2000)) }
#[bench]
fn changed(b: &mut Bencher) { b.iter(|| mix(STEPS)) }
""" + RUST_MIX}
CRITERION = {"src/lib.rs": "", "Cargo.toml": CARGO + """
[dev-dependencies]
criterion = "0.3"

[[bench]]
name = "micro"
harness = false
""", ".cargo/config.toml": """
    source.crates-io.replace-with = "debian"
    source.debian.directory = "/usr/share/cargo/registry"
    net.offline = true
    # Only the benchmark's own loop is timed, and the rest builds faster as it is.
    profile.bench.package."*".opt-level = 0
    """, "benches/micro.rs": """
use criterion::{black_box, criterion_group, criterion_main, Criterion};

fn all(c: &mut Criterion) {
    c.bench_function("steady", |b| b.iter(|| mix(2000)));
    c.bench_function("changed", |b| b.iter(|| mix(STEPS)));
}
criterion_group!(benches, all);
criterion_main!(benches);
""" + RUST_MIX}

JS_MIX = """
// A loop of our own would run five times slower or not, by when the JIT compiler takes it up.
const zeros = new Float64Array(100000);
function mix(steps) {
  if (zeros.subarray(0, 5 * steps).includes(1)) throw new Error("not all are zero");
}
const steady = () => mix(2000), changed = () => mix(STEPS);
"""


def vitest(version, options, source):
    """Each arm copies the packages that are installed, so that the test downloads nothing."""
    suite = documented("vitest").replace("--outputJson", options).replace(
        "npm install", f"cp -a TOOLS/vitest-{version}/node_modules .")
    return Harness(f"vitest-{version}", suite, {"it.bench.mjs": JS_MIX + source})


VITEST_NAMESAKES = {
    "vitest-3": JS_MIX + 'import { bench } from "vitest";\nbench("mix", changed);\n',
    "vitest-5": JS_MIX + 'import { test } from "vitest";\n'
                         'test("it", ({ bench }) => bench("mix", changed).run());\n',
}


def node(format, source):
    loader = ('import { createRequire } from "node:module";\n'
              'const require = createRequire("TOOLS/npm/");')
    files = {"it.mjs": loader + JS_MIX + source}
    return Harness("npm", one_benchmark(format, "node it.mjs"), files)


# Each script has a row that throws, and two rows of one name, and prints the usual table.
JS_ROWS = JS_MIX + """
const throws = () => { throw new Error("boom"); };
"""
MITATA_ROWS = JS_ROWS + """
const { bench, group, run } = harness;
bench("steady", steady);
group("outer", () => { bench("steady", async () => steady()); bench("changed", changed); });
bench("throws", throws);
run();
"""
TINYBENCH_ROWS = JS_ROWS + """
(async () => {
  for (const rows of [{ steady, changed }, { steady: async () => steady() }, { throws }]) {
    const bench = new harness.Bench();
    for (const name in rows) bench.add(name, rows[name]);
    await bench.run();
    if (!rows.throws) console.table(bench.table());
  }
})();
"""
BENCHMARKJS_ROWS = JS_ROWS + """
const suite = () => new harness.Suite().on("cycle", (event) => console.log(String(event.target)));
suite().add("steady", steady).add("throws", throws).run();
suite().add("steady", { defer: true, fn: (row) => queueMicrotask(() => row.resolve(steady())) })
  .add("changed", changed).run({ async: true });
"""


def node_script(needs, package, file, rows):
    load = {"js": 'const harness = require("%s");', "ts": 'import * as harness from "%s";',
            "mjs": 'import * as all from "%s"; const harness = all.default ?? all;'}
    return needs, {file: load[file.split(".")[1]] % package + rows,
                   "package.json": '{"devDependencies": {"tsx": "4"}}'}


NODE_SCRIPTS = {
    "mitata-1": node_script("npm", "mitata", "it.mjs", MITATA_ROWS),
    "mitata-1-tsx": node_script("npm", "mitata", "it.ts", MITATA_ROWS),
    "mitata-0.1.11": node_script("npm-older", "mitata", "it.mjs", MITATA_ROWS),
    "mitata-0.1.6": node_script("npm-oldest", "mitata", "it.mjs", MITATA_ROWS),
    "tinybench-6": node_script("npm", "tinybench", "it.mjs", TINYBENCH_ROWS),
    "tinybench-6-tsx": node_script("npm", "tinybench", "it.ts", TINYBENCH_ROWS),
    "tinybench-3": node_script("npm-older", "tinybench", "it.mjs", TINYBENCH_ROWS),
    "tinybench-2": node_script("npm-oldest", "tinybench", "it.js", TINYBENCH_ROWS),
    "benchmarkjs": node_script("npm", "benchmark", "it.js", BENCHMARKJS_ROWS),
    "benchmarkjs-imported": node_script("npm", "benchmark", "it.mjs", BENCHMARKJS_ROWS),
}

JMH = {"src/mix/Mix.java": """
    package mix;

    import org.openjdk.jmh.annotations.*;

    @State(Scope.Thread)
    public class Mix {
        long seed = 1;

        long mix(int steps) {
            long x = seed;
            for (int i = 0; i < steps; i++)
                x = (x ^ x >>> 7) * 31;
            return seed = x;
        }

        @Benchmark public long steady() { return mix(2000); }
        @Benchmark public long changed() { return mix(STEPS); }
    }
    """}
JMH_SUITE = """
build: >-
  rm -rf target && javac -processor org.openjdk.jmh.generators.BenchmarkProcessor
  -cp 'TOOLS/jmh/*' -d target src/mix/Mix.java
benchmarks:
  - name: java
    run: >-
      java -cp 'target:TOOLS/jmh/*' org.openjdk.jmh.Main -f 1 -wi 2 -w 100ms -i 1 -r 100ms
      -foe true -rf json -rff out.json
    format: jmh
    output: out.json
"""


def tiny_model(blocks):
    """A GGUF file of a small llama, with no vocabulary and with weights of zero."""
    def text(value):
        return struct.pack("<Q", len(value)) + value.encode()

    width, words = 256, 256
    numbers = {"context_length": 4096, "embedding_length": width, "block_count": blocks,
               "feed_forward_length": width, "attention.head_count": 4, "vocab_size": words}
    keys = [text(f"llama.{key}") + struct.pack("<II", 4, value) for key, value in numbers.items()]
    keys += [text("llama.attention.layer_norm_rms_epsilon") + struct.pack("<If", 6, 1e-5),
             text("general.architecture") + struct.pack("<I", 8) + text("llama"),
             text("tokenizer.ggml.model") + struct.pack("<I", 8) + text("no_vocab")]
    shapes = {"token_embd": (width, words), "output_norm": (width,)}
    for block in range(blocks):
        shapes |= {f"blk.{block}.{name}": (width,) for name in ("attn_norm", "ffn_norm")}
        shapes |= {f"blk.{block}.{name}": (width, width) for name in (
            "attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_down", "ffn_up")}
    header, size = b"GGUF" + struct.pack("<IQQ", 3, len(shapes), len(keys)) + b"".join(keys), 0
    for name, shape in shapes.items():
        header += text(f"{name}.weight") + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape,
                                                       0, size)
        size += 4 * shape[0] * (shape[1] if shape[1:] else 1)
    return header + bytes(-len(header) % 32 + size)


HARNESSES = {
    "gbench": Harness(None, documented("gbench"), GBENCH),
    "catch2-2": Harness(None, documented("catch2"), CATCH2_2),
    "catch2-3": Harness("conda", BARE_INIT, CATCH2_3),
    "pytest-benchmark": Harness(None, documented("pytest-benchmark"), PYTEST),
    "pytest-codspeed": Harness(
        "codspeed", documented("pytest-codspeed").replace("python3", "TOOLS/codspeed/bin/python3"),
        CODSPEED),
    "asv": Harness("conda", BARE_INIT, ASV),
    "pyperf": Harness("conda", one_benchmark("pyperf", "python3 it.py"), PYPERF),
    "go": Harness(None, documented("go"), GO),
    "libtest": Harness(None, BARE_INIT, LIBTEST),
    "criterion": Harness(None, documented("criterion"), CRITERION),
    "vitest-3": vitest(3, "--outputJson", """
import { bench } from "vitest";
bench("steady", steady);
bench("changed", changed);
"""),
    "vitest-5": vitest(5, "--reporter=json --outputFile", """
import { test } from "vitest";
test("mix", async ({ bench }) => {
  await bench("steady", steady).run();
  await bench("changed", changed).run();
});
"""),
    "deno": Harness("conda", BARE_INIT, {"it_bench.js": JS_MIX + """
Deno.bench("steady", steady);
Deno.bench("changed", changed);
"""}),
    "tinybench": node("tinybench", """
const bench = new (require("tinybench").Bench)({ time: 50, warmupTime: 50 });
await bench.add("steady", steady).add("changed", changed).run();
console.table(bench.table());
"""),
    "mitata": node("mitata", """
const { bench, run } = require("mitata");
bench("steady", steady);
bench("changed", changed);
await run();
"""),
    "benchmarkjs": node("benchmarkjs", """
const options = { maxTime: 0.1, minTime: 0.02 };
new (require("benchmark").Suite)().add("steady", steady, options).add("changed", changed, options)
  .on("cycle", (event) => console.log(String(event.target))).run();
"""),
    "benchmark-ips": Harness(None, one_benchmark("benchmark-ips", "ruby it.rb"), {"it.rb": """
        require "benchmark/ips"
        def mix(steps) = steps.times.inject(1) { |x, _| (x ^ x >> 7) * 31 % 65521 }
        Benchmark.ips(time: 0.1, warmup: 0.05) do |suite|
          suite.report("steady") { mix(2000) }
          suite.report("changed") { mix(STEPS) }
        end
        """}),
    "hyperfine": Harness(None, one_benchmark(
        "hyperfine", "hyperfine -N -r 3 --export-json out.json -n steady 'sh steady.sh' "
                     "-n changed 'sh changed.sh'", "output: out.json"),
        {"steady.sh": "sleep 0.02000", "changed.sh": "sleep 0.0STEPS"}),
    "jmh": Harness("jmh", JMH_SUITE, JMH),
}
