/* Recognises the sources and the programs of Google Benchmark. */
#include "harness/common/detector.h"

#define LIBRARY(name) "(^-l|(^|/)lib)(g|google[-_]?)?" name "(\\.|$)"
#define AS_JSON "--benchmark_format=json"
/* `run` and `record` start the program many times, and each start gives one sample. */
#define BRIEFLY "--benchmark_min_time=0.05"

static bool has_benchmarks(const bg_survey *survey, const char *source)
{
    return bg_matches(source, "\\.(cc|cpp|cxx|c\\+\\+|C|cu)$") &&
           bg_survey_matches(survey, source, "benchmark::State|^ *BENCHMARK_MAIN *\\(");
}

static const char *options(const bg_survey *survey, bg_strings sources)
{
    (void)survey, (void)sources;
    return " " AS_JSON " " BRIEFLY;
}

static bool adapt(bg_sighting *seen)
{
    bg_ensure_option(seen, AS_JSON);
    bg_ensure_option(seen, BRIEFLY);
    return true;
}

const bg_detector bg_gbench_detector = {
    .cpp.has_benchmarks = has_benchmarks,
    .cpp.options = options,
    .cpp.header = "benchmark/benchmark\\.h",
    .cpp.mention = "benchmark::|benchmark/benchmark",
    .cpp.linked_as = LIBRARY("benchmark"),
    .cpp.linked_with_main_as = LIBRARY("benchmark_main"),
    .command = " --benchmark_[a-z]",
    .in_program = "benchmark_list_tests|libbenchmark",
    .adapt = adapt,
};
