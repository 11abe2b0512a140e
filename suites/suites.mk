# The workloads of suites/*.yaml. They see the C library's public header and nothing of src/.

OPENBLAS_CPPFLAGS = $(call package_cflags,openblas)
WORKLOAD_LIBS = $(shell $(PKG_CONFIG) --libs openblas) $(LIBRARY_LIBS)
# Lets the loops marked `omp simd` become vector code. Under a sanitizer they cannot.
VECTOR_FLAGS := -fopenmp-simd -fno-math-errno -Wno-pass-failed
PIPELINE_STAGES := $(filter-out %/main.o,$(call objects,suites/pipeline))
WORKLOADS := $(BUILD)/suites/matmul $(BUILD)/suites/pipeline

.PHONY: workloads demo

workloads: $(WORKLOADS) ## build the programs that suites/*.yaml measure (needs OpenBLAS)

demo: $(BUILD)/benchgate ## watch the gate catch a real mistake in a scratch repository
	@ci/demo $<

$(BUILD)/suites/matmul: $(call objects,suites/matmul)
$(BUILD)/suites/pipeline: $(call objects,suites/pipeline)
$(WORKLOADS): $(BUILD)/libbenchgate.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(WORKLOAD_LIBS)

$(BUILD)/obj/suites/%.o: suites/%.c
	@mkdir -p $(@D)
	$(COMPILE) -Iinclude $(OPENBLAS_CPPFLAGS) $(VECTOR_FLAGS) -pthread -c -o $@ $<

# The tests, benchmarks and linters reach inside the pipeline.
PIPELINE_DRIVERS := $(BUILD)/tests/drivers/pipeline $(BUILD)/tests/drivers/pipeline_timing
PIPELINE_TESTS := $(PIPELINE_DRIVERS) $(BUILD)/tests/unit/suites/test_pipeline
$(PIPELINE_TESTS): $(PIPELINE_STAGES)
$(PIPELINE_TESTS): GATE_LIBS += $(WORKLOAD_LIBS)
$(BUILD)/tests/drivers/pipeline_timing: GATE_LIBS += -Wl,--wrap=cblas_sgemm
$(PIPELINE_TESTS:$(BUILD)/%=$(BUILD)/obj/%.o) lint: GATE_CPPFLAGS += -Isuites $(OPENBLAS_CPPFLAGS)
e2e-programs: $(WORKLOADS)
