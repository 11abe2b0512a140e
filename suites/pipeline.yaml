# The inference path of a neural superoptimiser: see pipeline/README.md.
build: make -s -j4 build/suites/pipeline
env: {OPENBLAS_NUM_THREADS: 1, OMP_NUM_THREADS: 1, PIPELINE_THREADS: 1}
thresholds:
  metrics: {allocations: 0%} # our stages allocate nothing, though some OpenBLAS kernels do

benchmarks:
  - name: graph_build # graph_build/50_ops and graph_build/100_ops
    run: [build/suites/pipeline, --filter, "graph_build/*"]
    format: benchgate
  - name: gnn_encoder_100_nodes
    run: build/suites/pipeline --filter gnn_encoder_100_nodes
    format: benchgate
  - name: beam_search_k8_steps16
    run: build/suites/pipeline --filter beam_search_k8_steps16
    format: benchgate
  - name: validate_32_candidates
    run: build/suites/pipeline --filter validate_32_candidates
    format: benchgate

  # These two report their stages as well: graph, features, encode, decode and validate.
  - name: end_to_end_20ops_k8
    run: build/suites/pipeline --filter end_to_end_20ops_k8
    format: benchgate
    budget: {p90: 200ms}
  - name: end_to_end_100ops_k32
    run: build/suites/pipeline --filter end_to_end_100ops_k32
    format: benchgate
    budget: {p90: 200ms}
