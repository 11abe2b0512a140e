# Every tests/fuzz/fuzz_NAME.c under libFuzzer, starting from the files in FUZZ_SEEDS_NAME.
# FUZZ picks some: make fuzz FUZZ=import FUZZ_SECONDS=300

FUZZ ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(sort $(wildcard tests/fuzz/fuzz_*.c)))
FUZZ_SECONDS ?= 60
FUZZ_SEEDS_import := $(wildcard tests/fixtures/harnesses/* tests/fixtures/*.json)
FUZZ_SEEDS_suite := $(wildcard suites/*.yaml tests/fixtures/*.yaml)

.PHONY: fuzz fuzz-all

fuzz: ## fuzz the readers under ASan and UBSan, for FUZZ_SECONDS each
	$(MAKE) fuzz-all BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' \
	    SANITIZE='$(SANITIZERS) -fsanitize=fuzzer-no-link'

fuzz-all: $(addprefix fuzz-one-,$(FUZZ))

# The corpus is kept, so that one run goes on from the last. An input that fails is saved beside it.
fuzz-one-%: $(BUILD)/tests/fuzz/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	$(if $(FUZZ_SEEDS_$*),@cp $(FUZZ_SEEDS_$*) $(BUILD)/corpus/$*)
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=8192 -verbosity=0 -print_final_stats=1 \
	    -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$*

$(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(CORE)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(GATE_LIBS)
