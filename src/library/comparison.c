/* Implements benchgate/compare.h, which judges benchmarks against baselines inside the program. */
#include "benchgate/compare.h"

#include <math.h>

#include "core/util/unicode.h"
#include "core/util/units.h"
#include "library/in_process.h"
#include "library/out_of_memory.h"
#include "library/table.h"

/* A broken suite is refused without a new error, so that its first message stands. */
static bool is_usable(const bg_suite *suite)
{
    return suite && !suite->broken;
}

int bg_suite_baseline(bg_suite *suite, const char *name, double time_ns, double peak_heap_bytes)
{
    bg_registered *benchmark;
    if (!is_usable(suite) || bg_registry_find(&benchmark, suite, name, &suite->error) < 0)
        return -1;
    if (!(time_ns >= 0 && peak_heap_bytes >= 0 && isfinite(time_ns + peak_heap_bytes)))
        return bg_fail(&suite->error, "the baseline of '%s' must be finite and not negative", name);
    benchmark->reference = NULL;
    benchmark->baseline_time = time_ns;
    benchmark->baseline_peak = peak_heap_bytes;
    return 0;
}

int bg_suite_baseline_from(bg_suite *suite, const char *name, const char *reference)
{
    bg_registered *base, *only = NULL;
    if (!is_usable(suite) || bg_registry_find(&base, suite, reference, &suite->error) < 0 ||
        (name && bg_registry_find(&only, suite, name, &suite->error) < 0))
        return -1;
    if (only == base)
        return bg_fail(&suite->error, "'%s' cannot be its own baseline; name another", name);
    BG_EACH(bg_registered, benchmark, suite->benchmarks)
        if (only ? benchmark == only : benchmark != base)
            *benchmark = (bg_registered){benchmark->routine, .reference = base->routine.name};
    return 0;
}

typedef BG_LIST(const bg_compared *) compared_list;

typedef struct {
    bg_suite *suite;
    const char *name;
    bg_comparison *out;
    compared_list results, regressions, improvements, memory_regressions;
    bool any_compared;
} session;

static bg_finding finding_in(const bg_result *result, const char *metric)
{
    const bg_finding *found = bg_finding_find(result, metric);
    return found ? *found : bg_finding_blank(metric, "", false);
}

static bool has_verdict(const bg_result *result, const char *metric, bg_verdict verdict)
{
    bg_finding finding = finding_in(result, metric);
    return finding.gated && finding.verdict == verdict;
}

static const char *message_of(const bg_result *result)
{
    const bg_finding *headline = bg_result_headline(result);
    if (result->message)
        return result->message;
    if (result->notes.count)
        return result->notes.items[0];
    return headline ? headline->reason : NULL;
}

static void add_result(session *self, bg_arena *arena, const bg_result *result)
{
    static const bg_outcome outcomes[] = {
        [BG_STATUS_PASS] = BG_OUTCOME_PASS,
        [BG_STATUS_WARN] = BG_OUTCOME_WARN,
        [BG_STATUS_FAIL] = BG_OUTCOME_FAIL,
        [BG_STATUS_ERROR] = BG_OUTCOME_FAIL,
    };
    bg_finding time = finding_in(result, BG_TIME), peak = finding_in(result, BG_PEAK_HEAP);
    bg_compared *compared = BG_NEW(arena, bg_compared, 1);
    *compared = (bg_compared){
        .name = result->name,
        .outcome = outcomes[result->status],
        .verdict = bg_verdict_name(result->verdict),
        .message = message_of(result),
        .time_ns = time.head,
        .baseline_time_ns = time.base,
        .time_ratio = time.change.ratio,
        .improvement_percent = 100 * (1 - time.change.ratio),
        .peak_heap_bytes = peak.head,
        .baseline_peak_heap_bytes = peak.base,
        .memory_ratio = peak.head == peak.base ? 1 : peak.change.ratio,
    };
    BG_PUSH(arena, &self->results, compared);
    if (has_verdict(result, BG_TIME, BG_VERDICT_REGRESSED))
        BG_PUSH(arena, &self->regressions, compared);
    if (has_verdict(result, BG_TIME, BG_VERDICT_IMPROVED))
        BG_PUSH(arena, &self->improvements, compared);
    if (has_verdict(result, BG_PEAK_HEAP, BG_VERDICT_REGRESSED) ||
        has_verdict(result, BG_LEAKED_BYTES, BG_VERDICT_REGRESSED))
        BG_PUSH(arena, &self->memory_regressions, compared);
    self->any_compared |= !isnan(time.base) || !isnan(peak.base);
    if (compared->outcome > self->out->outcome)
        self->out->outcome = compared->outcome;
}

static void describe_result(bg_text *out, const bg_compared *compared, size_t width)
{
    bg_table_name(out, compared->name, width);
    bg_table_cell(out, bg_show(compared->baseline_time_ns, "ns").text);
    bg_table_cell(out, bg_show(compared->time_ns, "ns").text);
    bg_table_cell(out, bg_show_change(compared->time_ratio).text);
    bg_table_cell(out, bg_show(compared->peak_heap_bytes, "bytes").text);
    bg_table_cell(out, bg_show_change(compared->memory_ratio).text);
    bg_text_addf(out, "  %s\n", compared->verdict);
    if (compared->message)
        bg_text_addf(out, "    %s\n", bg_printable(out->arena, compared->message));
}

static void describe_list(bg_text *out, const char *noun, compared_list list)
{
    bg_text_addf(out, "%zu %s%s", list.count, noun, bg_plural(list.count));
    for (size_t i = 0; i < list.count; i++)
        bg_text_addf(out, "%s%s", i ? ", " : ": ", bg_printable(out->arena, list.items[i]->name));
    bg_text_add(out, "\n");
}

static const char *describe(const session *self, bg_arena *arena)
{
    static const char *const titles[] = {"baseline", "time", "change", "peak heap", "change"};
    static const char *const outcomes[] = {"PASS", "WARN", "FAIL"};
    bg_text text = {.arena = arena};
    size_t width = bg_table_width(self->suite, arena);
    bg_table_name(&text, "benchmark", width);
    for (size_t i = 0; i < BG_COUNT(titles); i++)
        bg_table_cell(&text, titles[i]);
    bg_text_add(&text, "  verdict\n");
    for (size_t i = 0; i < self->results.count; i++)
        describe_result(&text, self->results.items[i], width);
    bg_text_add(&text, "\n");
    describe_list(&text, "regression", self->regressions);
    describe_list(&text, "improvement", self->improvements);
    describe_list(&text, "memory regression", self->memory_regressions);
    bg_text_addf(&text, "%s%s\n", outcomes[self->out->outcome],
                 self->any_compared ? "" : ": nothing was compared with a baseline");
    return bg_text_string(&text);
}

static bg_compared_list published(compared_list list)
{
    return (bg_compared_list){list.items, list.count};
}

static int compare(void *context, bg_error *err)
{
    session *self = context;
    bg_suite *suite = self->suite;
    bg_registered *only = NULL;
    if (self->name && bg_registry_find(&only, suite, self->name, err) < 0)
        return -1;
    if (bg_registry_require_some(suite, err) < 0)
        return -1;
    bg_arena *arena = bg_arena_child(suite->arena);
    bg_arena_free(suite->comparison);
    suite->comparison = arena;

    bg_comparison *out = self->out = BG_NEW(arena, bg_comparison, 1);
    BG_EACH(const bg_registered, benchmark, suite->benchmarks) {
        if (only && benchmark != only)
            continue;
        bg_result result;
        bg_compare_in_process(&result, arena, suite, benchmark, only ? 1 : suite->benchmarks.count);
        add_result(self, arena, &result);
    }
    if (!self->any_compared && out->outcome == BG_OUTCOME_PASS)
        out->outcome = BG_OUTCOME_WARN;
    out->results = published(self->results);
    out->regressions = published(self->regressions);
    out->improvements = published(self->improvements);
    out->memory_regressions = published(self->memory_regressions);
    out->text = describe(self, arena);
    return 0;
}

const bg_comparison *bg_suite_compare(bg_suite *suite, const char *name)
{
    session self = {.suite = suite, .name = name};
    return is_usable(suite) && bg_catch_out_of_memory(compare, &self, &suite->error) == 0 ? self.out
                                                                                          : NULL;
}
