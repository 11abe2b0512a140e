# A benchgate suite: `benchgate run` measures it, `benchgate check` judges it against the base
# commit. Commands run in the folder that holds suites/. `man benchgate` lists every key.

# Run once in each commit's own checkout, before anything is measured.
@BUILD@

# What fails. These are the defaults; a benchmark can have its own.
thresholds:
  time: 10%
  memory: 20%

# A check that decides fewer of the results than this exits 2, rather than passing.
min_decided: 80%

benchmarks:
@BENCHMARK@

  # One benchmark for each value, with a rate and an absolute limit:
  # - name: sort
  #   run: ./sort --count ${n}
  #   params: {n: [1000, 100000]}
  #   items: ${n}
  #   budget: {p90: 200ms, peak_rss: 64MiB}

  # A harness that reports its own results:
  # - name: micro
  #   run: ./micro --benchmark_format=json
  #   format: gbench
