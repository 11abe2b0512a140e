#include "harness/common/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/stats/stats.h"
#include "core/util/pattern.h"
#include "core/util/secrets.h"
#include "core/util/unicode.h"
#include "core/util/units.h"

/* Rounding of under 2% is ignored. That of over 5%, half the default threshold, gets a note. */
static const double FINE_ENOUGH = 0.02, TOO_COARSE = 0.05;

/* Up to so many ticks of a clock, one tick is as much as the default threshold. */
enum { FEW_TICKS = 10 };
/* Fewer samples than this may be whole multiples of something by chance. */
enum { ENOUGH_FOR_TICKS = 20 };

static const char *unused_name(bg_import *import, const char *name)
{
    const bg_measurement *first = bg_run_find(import->run, name);
    if (!first)
        return name;
    size_t number = 1;
    bg_map_get(&import->name_counts, first->name, &number);
    do
        name = bg_format(import->scratch, "%s #%zu", first->name, ++number);
    while (bg_run_find(import->run, name));
    bg_map_put(import->scratch, &import->name_counts, first->name, number);
    return name;
}

/* A table's column may cut a character in two, and a file could not keep that name as it is. */
static const char *as_valid_text(bg_arena *arena, const char *name)
{
    bg_text valid = {.arena = arena};
    while (*name)
        bg_text_add_character(&valid, bg_utf8_next(&name));
    return bg_text_string(&valid);
}

static bg_measurement *append(bg_import *import, bg_origin origin)
{
    BG_PUSH(import->scratch, &import->origins, origin);
    return bg_run_entry(import->arena, import->run, unused_name(import, origin.name));
}

void bg_adopt_measurement(bg_import *import, const bg_measurement *measurement, bg_origin origin)
{
    bg_measurement *entry = append(import, origin);
    const char *name = entry->name;
    *entry = *measurement;
    entry->name = name;
}

void bg_enter_file(bg_import *import, const char *path)
{
    const char *local = path ? bg_after(path, "file://") : NULL;
    import->origin.path = import->origin.program = bg_copy(import->scratch, local ? local : path);
}

bg_measurement *bg_add_measurement(bg_import *import, const char *name)
{
    if (!*name)
        bg_reject(import->parser, "a benchmark has no name; give it one");
    bg_origin origin = import->origin;
    origin.name = bg_lasting_name(import->scratch, as_valid_text(import->scratch, name));
    bg_measurement *measurement = append(import, origin);
    BG_EACH(const bg_property, property, import->context)
        BG_PUSH(import->arena, &measurement->context, *property);
    import->parser->subject = measurement->name;
    return measurement;
}

bg_measurement *bg_keyed_measurement(bg_import *import, const char *key, const char *name)
{
    size_t index = import->run->measurements.count;
    if (!bg_map_get(&import->keys, key, &index)) {
        key = bg_copy(import->scratch, key);
        bg_map_put(import->scratch, &import->keys, key, index);
        bg_add_measurement(import, name);
        import->origins.items[index].key = key;
    }
    bg_measurement *measurement = &import->run->measurements.items[index];
    if (import->origins.items[index].run != import->origin.run)
        bg_end_process(import, measurement);
    import->origins.items[index].run = import->origin.run;
    import->parser->subject = measurement->name;
    return measurement;
}

bg_measurement *bg_last_measurement(const bg_import *import)
{
    size_t count = import->run->measurements.count;
    return count ? &import->run->measurements.items[count - 1] : NULL;
}

void bg_rename_all(bg_import *import, const char *const *names)
{
    bg_run old = *import->run;
    const bg_origin *origins = import->origins.items;
    memset(&import->run->measurements, 0, sizeof old.measurements);
    memset(&import->origins, 0, sizeof import->origins);
    import->run->index = import->name_counts = (bg_map){0};
    for (size_t i = 0; i < old.measurements.count; i++) {
        bg_origin origin = origins[i];
        origin.name = bg_mask(import->scratch, names[i]);
        if (origin.name)
            bg_adopt_measurement(import, &old.measurements.items[i], origin);
    }
}

void bg_mark_failed(bg_import *import, bg_measurement *measurement, const char *reason)
{
    if (!measurement->error)
        measurement->error = bg_without_private_paths(import->arena, reason);
}

void bg_mark_cut_off(bg_import *import)
{
    import->run->cut_off = "the output is cut off, so results may be missing; see why the harness "
                           "stopped, and run it again";
}

void bg_warn_maybe_cut_off(bg_import *import, const char *line)
{
    if (!import->run->cut_off && import->run->measurements.count)
        bg_warn(import,
                bg_format(import->scratch,
                          "the closing %s is not there, so the output may be cut off", line));
}

void bg_warn(bg_import *import, const char *warning)
{
    bg_run *run = import->run;
    bg_strings_add_once(import->arena, &run->warnings,
                        bg_format(import->scratch, "%s: %s", import->parser->origin, warning));
    /* Notes are saved in run files and reports, whereas warnings are not. */
    if (run->measurements.count)
        bg_strings_add_once(import->arena, &bg_last_measurement(import)->notes, warning);
}

/*
 * Converts *value to our unit. Returns the metric to add it to, or NULL to leave it out. The first
 * metric is never left out, or another would be gated in its place.
 */
static bg_metric *prepare_value(double *value, bg_import *import, bg_measurement *measurement,
                                bg_input_metric input)
{
    bg_metric_kind *kind = &input.kind;
    *value *= input.scale;
    const bg_metric *first = measurement->metrics.items;
    bool is_first = !measurement->metrics.count || bg_equal(first->name, kind->name);
    if ((!isfinite(*value) && !is_first) || import->parser->failed)
        return NULL;

    const bg_metric_kind *standard = bg_standard_metric(kind->name);
    if (!standard)
        kind->name = bg_mask(import->scratch, kind->name);
    if (standard && !bg_equal(standard->unit, kind->unit)) /* The harness means something else. */
        kind->name = bg_format(import->scratch, "own_%s", kind->name);
    else if (standard && *value < 0 && bg_equal(standard->unit, "ns") &&
             standard->group == BG_GROUP_NONE)
        *value = 0; /* The harness subtracted its overhead from a time that is not gated. */
    else if (standard && *value < 0)
        bg_reject(import->parser, "%s is negative; mend the file, or write it again", kind->name);
    if (measurement->metrics.count + 1 >= BG_MOST_FIELDS)
        bg_reject(import->parser, "there are too many metrics; report under %d", BG_MOST_FIELDS);
    bg_metric *metric =
        bg_metric_entry(import->arena, measurement, kind->name, kind->unit, kind->higher_is_better);
    metric->direction_is_assumed = input.is_assumed;
    return metric;
}

static void mark_no_number(bg_import *import, bg_measurement *measurement, const bg_metric *metric)
{
    bg_mark_failed(import, measurement,
                   bg_format(import->scratch, "its %s is not a number", metric->name));
}

void bg_add_sample(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                   double value)
{
    bg_metric *metric = prepare_value(&value, import, measurement, input);
    if (metric && isfinite(value))
        BG_PUSH(import->arena, &metric->samples, value);
    else if (metric)
        mark_no_number(import, measurement, metric);
}

void bg_add_samples(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                    bg_numbers values)
{
    BG_EACH(const double, value, values)
        bg_add_sample(import, measurement, input, *value);
}

static void end_process(bg_arena *arena, bg_metric *metric)
{
    bg_numbers *ends = &metric->process_ends;
    size_t before = ends->count ? (size_t)ends->items[ends->count - 1] : 0;
    if (metric->samples.count == before && isfinite(metric->value))
        BG_PUSH(arena, &metric->samples, metric->value); /* The process gave only a summary. */
    if (metric->samples.count > before)
        BG_PUSH(arena, ends, (double)metric->samples.count);
    metric->value = NAN;
}

void bg_end_process(bg_import *import, bg_measurement *measurement)
{
    BG_EACH(bg_metric, metric, measurement->metrics)
        end_process(import->arena, metric);
}

void bg_set_summary(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                    double value)
{
    bg_metric *metric = prepare_value(&value, import, measurement, input);
    if (metric && isfinite(value))
        metric->value = value;
}

/* Whether the median is a few ticks of some clock, of which the other times are whole ticks too. */
static bool is_few_ticks(double median, bg_numbers others)
{
    for (int ticks = 1; ticks <= FEW_TICKS && median > 0; ticks++) {
        bool any = false, all = true;
        for (size_t i = 0; all && i < others.count; i++) {
            double count = others.items[i] * ticks / median;
            any |= !isnan(count);
            all = !(fabs(count - round(count)) > 1e-3);
        }
        if (any && all)
            return true;
    }
    return median == 0;
}

void bg_note_mean(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                  double mean, bg_numbers others)
{
    bg_metric *metric = bg_metric_find(measurement, input.kind.name);
    if (!metric || !(mean > 0) || !isfinite(mean * input.scale))
        return;
    BG_PUSH(import->arena, &metric->means, mean * input.scale);
    metric->has_coarse_clock = is_few_ticks(metric->value / input.scale, others);
}

static double first_value(const bg_metric *metric)
{
    return metric->samples.count ? metric->samples.items[0] : metric->value;
}

void bg_note_work(bg_import *import, bg_measurement *measurement, const char *clock, bool is_exact)
{
    const bg_metric *time = bg_metric_find(measurement, clock);
    const bg_metric *rate = bg_metric_find(measurement, BG_BYTES_PER_SECOND);
    rate = rate ? rate : bg_metric_find(measurement, BG_ITEMS_PER_SECOND);
    if (!time || !rate || time->resolution > 0 || rate->resolution > 0)
        return;
    double seconds = time->higher_is_better ? 1 / first_value(time) : first_value(time) / BG_SECOND;
    /* A fraction is the whole run's work, declared by mistake, and changes with the speed. */
    double exact = seconds * first_value(rate), work = bg_round_to_digits(exact, 3);
    if (work > 1 - FINE_ENOUGH && isfinite(work) &&
        (!is_exact || fabs(exact - round(exact)) < 1e-6 * exact))
        bg_property_set(import->arena, &measurement->details,
                        (bg_property){BG_WORK, bg_format(import->scratch, "%.15g", work), true});
}

void bg_note_digits(bg_measurement *measurement, bg_input_metric input, const char *figure)
{
    const char *point = strchr(figure, '.'), *exponent = strpbrk(figure, "eE");
    double decimals = point ? (double)strspn(point + 1, "0123456789") : 0;
    double step = pow(10, (exponent ? strtod(exponent + 1, NULL) : 0) - decimals);
    bg_metric *metric = bg_metric_find(measurement, input.kind.name);
    if (metric && step > FINE_ENOUGH * fabs(strtod(figure, NULL)) && isfinite(step * input.scale))
        metric->resolution = fmax(metric->resolution, step * input.scale);
}

/*
 * A decimal comma is refused rather than read, since the same program's next figure may be "1,234",
 * and that would be taken for a thousand times as much.
 */
bool bg_has_stray_separator(const char *figure)
{
    const char *mark = strpbrk(figure, ",'");
    return mark && isdigit((unsigned char)mark[1]) &&
           !bg_matches(figure, "^[^0-9.]*[1-9][0-9]{0,2}([,'][0-9]{2,3})*[,'][0-9]{3}"
                               "(\\.[0-9]*)?[^0-9]*$");
}

void bg_set_printed(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                    const char *figure)
{
    const char *digits = bg_remove_all(bg_copy(import->scratch, figure), ",'");
    double value = bg_parse_decimal(digits);
    if (input.scale == 0)
        bg_reject(import->parser, "its %s is in no known unit; mend it", input.kind.name);
    if (bg_has_stray_separator(figure))
        bg_reject(import->parser,
                  "'%.80s' has a separator that is not between thousands; have the program write "
                  "a decimal point, as LC_ALL=C in its environment may",
                  bg_printable(import->scratch, figure));
    if (isnan(value))
        bg_reject(import->parser, "'%.80s' is not a number; mend it, or run the harness again",
                  bg_printable(import->scratch, figure));
    bg_set_summary(import, measurement, input, value);
    bg_note_digits(measurement, input, digits);
}

void bg_copy_members(bg_import *import, bg_properties *properties, const cJSON *object,
                     const char *const *keys)
{
    for (; *keys; keys++) {
        const cJSON *member = bg_member(object, *keys);
        if (!member)
            continue;
        bg_property property = bg_property_of(import->scratch, member);
        if (!property.is_json)
            property.value = bg_without_private_paths(import->scratch, property.value);
        bg_property_set(import->arena, properties, property);
    }
}

static void add_time_of_rate(bg_import *import, bg_measurement *measurement, bg_metric rate)
{
    bg_input_metric time = bg_scaled_metric(BG_TIME, 1);
    bool stalled = rate.value == 0;
    bg_set_summary(import, measurement, time, BG_SECOND / rate.value);
    BG_EACH(const double, sample, rate.samples) {
        stalled |= *sample == 0;
        bg_add_sample(import, measurement, time, BG_SECOND / *sample);
    }
    bg_metric *derived = bg_metric_find(measurement, BG_TIME);
    BG_EACH(const double, end, rate.process_ends)
        if (derived)
            BG_PUSH(import->arena, &derived->process_ends, *end);
    if (derived && rate.resolution > 0)
        derived->resolution = derived->value * fmin(1, rate.resolution / rate.value);
    if (stalled)
        bg_mark_failed(import, measurement, "the harness reports that no operation was completed");
}

void bg_put_first(bg_measurement *measurement, const char *name)
{
    bg_metric *first = measurement->metrics.items, *metric = bg_metric_find(measurement, name);
    if (!metric)
        return;
    bg_metric moved = *metric;
    memmove(first + 1, first, (size_t)(metric - first) * sizeof *first);
    *first = moved;
}

/* Samples that are nearly all equal are steady rather than coarse, unless they are zero. */
static void summarise_samples(bg_metric *metric, bg_arena *scratch)
{
    bg_numbers sorted = bg_sorted(scratch, metric->samples);
    metric->value = bg_quantile(sorted, 0.5);
    if (!bg_equal(metric->name, BG_TIME) || sorted.count < ENOUGH_FOR_TICKS)
        return;
    double low = sorted.items[sorted.count / 4], high = sorted.items[sorted.count * 3 / 4];
    metric->has_coarse_clock = (metric->value == 0 || high - low > FINE_ENOUGH * high) &&
                               is_few_ticks(sorted.items[sorted.count / 2], sorted);
}

static void finish_measurement(bg_import *import, bg_measurement *measurement)
{
    BG_EACH(bg_metric, metric, measurement->metrics)
        if (metric->process_ends.count)
            end_process(import->arena, metric);
    const bg_metric *first = measurement->metrics.items;
    if (measurement->metrics.count && !first->samples.count && isnan(first->value))
        mark_no_number(import, measurement, first);
    const bg_metric *rate = bg_metric_find(measurement, BG_OPS_PER_SECOND);
    if (rate && !bg_metric_find(measurement, BG_TIME))
        add_time_of_rate(import, measurement, *rate);
    /* Reports show the first metric. That is `time`, unless one that is gated like it is first. */
    if (measurement->metrics.count &&
        bg_metric_kind_of(measurement->metrics.items->name).group != BG_GROUP_TIME)
        bg_put_first(measurement, BG_TIME);

    bg_arena *scratch = bg_arena_child(import->scratch);
    BG_EACH(bg_metric, metric, measurement->metrics) {
        if (metric->samples.count)
            summarise_samples(metric, scratch);
        if (!isfinite(metric->value))
            bg_mark_failed(import, measurement, "its figures are too large to be true");
    }
    bg_arena_free(scratch);

    const bg_metric *gated = bg_main_metric(measurement);
    if (gated && gated->resolution > TOO_COARSE * fabs(gated->value))
        BG_PUSH(import->arena, &measurement->notes,
                "the harness prints too few digits, so rounding can fake or hide a change; give "
                "the benchmark more work in each iteration");
    if (!measurement->metrics.count)
        bg_mark_failed(import, measurement, "the harness gave no figure for it");
    if (measurement->error)
        measurement->metrics.count = 0;
}

void bg_finish_measurements(bg_import *import)
{
    BG_EACH(bg_measurement, measurement, import->run->measurements)
        finish_measurement(import, measurement);
}

bool bg_is_stale(const char *path, int64_t not_before)
{
    struct stat status;
    if (!not_before || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int64_t seconds = not_before / 1000000000, nanoseconds = not_before % 1000000000;
    return status.st_mtim.tv_sec < seconds ||
           (status.st_mtim.tv_sec == seconds && status.st_mtim.tv_nsec < nanoseconds);
}
