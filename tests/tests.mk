# Tests, linters and benchmarks.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call find,tests/unit,test_*.c))
SLOW_UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call find,tests/unit,slow_*.c))
UNIT_RUNS := $(addsuffix .run,$(UNIT_TESTS) $(SLOW_UNIT_TESTS))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
TEST_CPPFLAGS = -Itests/unit $(call package_cflags,cmocka)
# TESTS passes arguments to pytest: make test-e2e TESTS='-k baseline'
PYTEST = BENCHGATE_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q
MARKED = $(if $(MARKS),-m '$(MARKS)')

.PHONY: test test-slow test-sanitized test-all test-unit test-slow-unit test-e2e harnesses \
    lint format bench accuracy $(UNIT_RUNS)

# These recipes have a line for each step, so that nothing else runs beside the end-to-end tests.
test: test-unit e2e-programs ## run the unit tests and the quick end-to-end tests
	$(MAKE) test-e2e MARKS='not slow'

test-slow: test-slow-unit e2e-programs ## run the tests that `test` leaves out
	$(MAKE) test-e2e MARKS=slow

test-sanitized: ## run the quick and the slow tests under ASan and UBSan
	$(MAKE) $(SANITIZED) test-unit test-slow-unit e2e-programs
	$(MAKE) $(SANITIZED) test-e2e MARKS='not once'
test-sanitized: SANITIZED = BUILD=$(BUILD)/sanitized SANITIZE='$(SANITIZERS)' CFLAGS='-O1 -g'

test-all: ## run all three
	$(MAKE) test
	$(MAKE) test-slow
	$(MAKE) test-sanitized

test-unit: $(addsuffix .run,$(UNIT_TESTS))
test-slow-unit: $(addsuffix .run,$(SLOW_UNIT_TESTS))

# Several run at once, so each one's output is held until it has ended.
$(UNIT_RUNS): %.run: %
	@$< >$<.log 2>&1 && echo "$$(tail -n 1 $<.log) $(<F)" || { cat $<.log; exit 1; }

.PHONY: e2e-programs
e2e-programs: $(BUILD)/benchgate

test-e2e: e2e-programs
	$(PYTEST) -n "$$(nproc)" $(MARKED) tests/e2e $(TESTS)

harnesses: $(BUILD)/benchgate ## install the real harnesses, and gate a small project with each
	ci/install-harnesses $(BUILD)/harnesses
	$(PYTEST) -v -rs tests/harnesses $(TESTS)

$(BUILD)/obj/tests/%.o: GATE_CPPFLAGS += $(TEST_CPPFLAGS)

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(CORE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(GATE_LIBS) $(shell $(PKG_CONFIG) --libs cmocka) -pthread

# Programs that e2e tests and benchmarks use to reach the gate's inner parts.
$(BUILD)/tests/drivers/%: $(BUILD)/obj/tests/drivers/%.o $(CORE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(GATE_LIBS)

e2e-programs bench: $(patsubst %.c,$(BUILD)/%,$(wildcard tests/drivers/*.c))

SOURCES = $(shell find $(wildcard src include suites tests ci .ci docs) -type f ! -path '*/__pycache__/*')
C_FILES = $(filter %.c %.h %.cc,$(SOURCES))
scripts_for = $(shell grep -lE '^\#!.*$(1)$$' $(SOURCES))
PYTHON_FILES = $(sort $(filter %.py,$(SOURCES)) $(call scripts_for,python3))
TYPED_FILES = $(filter-out tests/%,$(PYTHON_FILES))
TIDY_FLAGS = $(LANGUAGE) $(WARNINGS) $(GATE_CPPFLAGS) $(TEST_CPPFLAGS)

# To check a few files: make lint C_FILES='src/core/util/text.c src/core/util/text.h'
lint: ## run clang-format, clang-tidy, shellcheck, flake8 and mypy
	clang-format --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -r -P "$$(nproc)" -I FILE \
	    clang-tidy --quiet FILE -- $(TIDY_FLAGS) -fno-caret-diagnostics
	$(if $(call scripts_for,sh),shellcheck $(call scripts_for,sh))
	$(PYTHON) -m flake8 $(PYTHON_FILES)
	$(if $(TYPED_FILES),$(PYTHON) -m mypy --strict --scripts-are-modules $(TYPED_FILES))

format: ## lay the C out as clang-format wants it
	clang-format -i $(C_FILES)

# BENCH picks some: make bench BENCH='overhead compare'
BENCH ?= $(patsubst tests/bench/bench_%.py,%,$(sort $(wildcard tests/bench/bench_*.py)))
bench: $(BUILD)/benchgate ## measure the speeds that docs/ quotes
	@set -e; for name in $(BENCH); do \
	    BENCHGATE_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/e2e \
	    $(PYTHON) tests/bench/bench_$$name.py; done

# ACCURACY passes options: make accuracy ACCURACY='--load --trials 5'
accuracy: $(BUILD)/benchgate ## measure how often paired mode, stored mode and hyperfine are right
	@BENCHGATE_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/e2e \
	    $(PYTHON) tests/bench/accuracy.py $(ACCURACY)
