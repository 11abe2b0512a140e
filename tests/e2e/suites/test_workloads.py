"""This repository's own suites, their programs, and the demo."""
import json

import pytest

from scratch import BUILD, ROOT, by_name

STAGES = ["graph", "features", "encode", "decode", "validate"]
END_TO_END = ["end_to_end_20ops_k8", "end_to_end_100ops_k32"]
RESULTS = {
    "matmul": ["matrix_multiply_100x100", "matrix_multiply_1000x1000"],
    "pipeline": ["graph_build/50_ops", "graph_build/100_ops", "gnn_encoder_100_nodes",
                 "beam_search_k8_steps16", "validate_32_candidates", *END_TO_END,
                 *(f"{total}/{stage}" for total in END_TO_END for stage in STAGES)],
}
WITHOUT_OPENBLAS = ["graph_build/50_ops", "graph_build/100_ops", "validate_32_candidates"]


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("suite", RESULTS)
def test_a_suite_reports_its_benchmarks(folder, suite):
    """The real suite, but with the program that is already built, and the fewest runs."""
    text = (ROOT / "suites" / f"{suite}.yaml").read_text()
    folder.write(f"suites/{suite}.yaml", text.replace("build: make", "build: echo")
                 .replace("max_time: 10s", "") + "max_time: 1ms\nmin_runs: 1\nwarmup: 0\n")
    (folder.path / "build").symlink_to(BUILD)
    run = folder.json("run", suite)
    assert sorted(by_name(run)) == sorted(RESULTS[suite])
    for name, result in by_name(run).items():
        assert result["metrics"]["time"]["value"] > 0
        if name.rpartition("/")[2] not in STAGES:
            allocations = result["metrics"]["allocations"]["value"]
            # Some of OpenBLAS's kernels allocate, such as Cooperlake's for small products.
            assert allocations == 0 or name not in WITHOUT_OPENBLAS
    assert "openblas_kernel" in json.dumps(run)


PLAIN_BLAS = """
    enum { TRANSPOSED = 112 };
    #define GEMM(name, real) \\
        void name(int order, int ta, int tb, int m, int n, int k, real alpha, \\
                  real *a, int lda, real *b, int ldb, real beta, real *c, int ldc) \\
        { \\
            for (int i = 0; i < m; i++) \\
                for (int j = 0; j < n; j++) { \\
                    real sum = 0; \\
                    for (int p = 0; p < k; p++) \\
                        sum += a[ta == TRANSPOSED ? p * lda + i : i * lda + p] * \\
                               b[tb == TRANSPOSED ? j * ldb + p : p * ldb + j]; \\
                    c[i * ldc + j] = alpha * sum + (beta ? beta * c[i * ldc + j] : 0); \\
                } \\
        }
    GEMM(cblas_sgemm, float)
    GEMM(cblas_dgemm, double)
"""


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("program, name", [
    ("matmul", "matrix_multiply_100x100"), ("pipeline", "gnn_encoder_100_nodes"),
    ("pipeline", "beam_search_k8_steps16"), ("pipeline", "end_to_end_20ops_k8")])
def test_our_own_code_allocates_nothing_while_it_is_timed(folder, program, name):
    """Plain loops replace OpenBLAS's products, whose allocations depend on the CPU."""
    folder.write("plain.c", PLAIN_BLAS)
    folder.run("cc", "-shared", "-fPIC", "-O2", "-o", "plain.so", "plain.c")
    done = folder.run(BUILD / "suites" / program, "--filter", name, "--json", "-",
                      env={"LD_PRELOAD": "./plain.so"})
    assert by_name(json.loads(done.stdout))[name]["metrics"]["allocations"]["value"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("program, name", [
    ("matmul", "matrix_multiply_100x100"), ("pipeline", "graph_build/50_ops"),
    ("pipeline", "validate_32_candidates"), ("pipeline", "end_to_end_20ops_k8")])
def test_a_benchmark_passes_its_own_checks_on_two_threads(folder, program, name):
    done = folder.run(BUILD / "suites" / program, "--filter", name, "--no-heap", "--json", "-",
                      env={"PIPELINE_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"})
    assert name in by_name(json.loads(done.stdout))


@pytest.mark.parametrize("threads", ["0", "two", "", "-1", "257"])
def test_a_senseless_thread_count_is_refused(folder, threads):
    done = folder.run(BUILD / "suites/pipeline", env={"PIPELINE_THREADS": threads}, code=2)
    assert "PIPELINE_THREADS" in done.stderr


@pytest.mark.once
def test_matmul_notices_one_wrong_entry(folder):
    folder.write("faulty.c", """
        void cblas_dgemm(int order, int ta, int tb, int m, int n, int k, double alpha,
                         double *a, int lda, double *b, int ldb, double beta, double *c, int ldc)
        {
            for (int i = 0; i < m * n; i++) {
                c[i] = i == 1234;
                for (int j = 0; j < k; j++)
                    c[i] += a[i / n * k + j] * b[j * n + i % n];
            }
        }
    """)
    folder.run("cc", "-shared", "-fPIC", "-O1", "-o", "faulty.so", "faulty.c")
    done = folder.run(BUILD / "suites/matmul", "--filter", "*100x100", "--no-heap", code=1,
                      env={"LD_PRELOAD": "./faulty.so"})
    assert "the product is wrong" in done.stdout + done.stderr


def scripted_gate(folder, code=1, cause="decode", encode="unchanged", callee="cblas_sgemm"):
    """Stands in for benchgate, so that the demo's own judgement is tested without a clock."""
    total = END_TO_END[0]
    verdicts = dict.fromkeys(STAGES, "unchanged") | {"decode": "regressed", "encode": encode}
    results = [{"name": total, "verdict": "regressed", "cause": cause},
               *({"name": f"{total}/{stage}", "verdict": verdicts[stage]} for stage in STAGES)]
    report = folder.write("report.json", json.dumps({"results": results}, indent=2)[:-1]
                          + f', "functions": [{{"callees": ["{callee}"]}}]}}')
    return folder.write("gate", f"""
        #!/bin/sh
        for last; do :; done
        cp '{report}' "$last"
        exit {code}
    """, executable=True)


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("outcome, complaint", [
    ({}, None), ({"code": 0}, "exited 0"), ({"code": 2}, "exited 2"),
    ({"cause": "encode"}, "name decode"), ({"encode": "slower"}, None),
    ({"encode": "regressed"}, "encode to be cleared"),
    ({"encode": "inconclusive"}, "encode to be cleared"),
    ({"callee": "memcpy"}, "name the function")])
def test_the_demo_succeeds_only_on_the_promised_outcome(folder, outcome, complaint):
    temporary = folder.path / "a temporary folder"
    temporary.mkdir()
    done = folder.run(ROOT / "ci/demo", scripted_gate(folder, **outcome), code=int(bool(complaint)),
                      env={"TMPDIR": str(temporary), "GIT_DIR": "/nonexistent"})
    assert "+    do\n+        decoder_start(" in done.stdout
    assert complaint in done.stderr if complaint else not done.stderr
    assert not list(temporary.iterdir())
