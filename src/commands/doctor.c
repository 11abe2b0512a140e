#include "commands/doctor.h"

#include <math.h>
#include <stdlib.h>

#include "check/arms/build.h"
#include "check/comparison/comparison.h"
#include "core/stats/power.h"
#include "core/util/units.h"
#include "judge/stopping.h"
#include "os/machine.h"

typedef struct {
    bg_session *session;
    const char *suite;
    const bg_benchmark *benchmark;
    bg_effort effort; /* the effort that a check would spend */
    size_t benchmarks;
} subject;

/* Returns the time needed to detect the threshold, or NaN if a thousandfold is not enough. */
static double time_needed(const bg_diagnosis *diagnosis, double round_time, double risk)
{
    for (int doublings = 1; doublings <= 10; doublings++) {
        double time = ldexp(diagnosis->max_time, doublings);
        if (bg_detectable_change(diagnosis->noise, fmax(2, time / round_time), risk) <=
            diagnosis->threshold)
            return time;
    }
    return NAN;
}

static void advise(bg_diagnosis *diagnosis, const subject *p, const bg_measurement *measurement,
                   double round_time, double risk, bool in_turns)
{
    bg_arena *arena = p->session->arena;
    const bg_benchmark *benchmark = p->benchmark;
    const bg_metric *cpu = bg_metric_find(measurement, BG_CPU_PERCENT);
    bool too_noisy = diagnosis->detectable > diagnosis->threshold;
    bg_strings *advice = &diagnosis->advice;
    BG_EACH(const char *, note, measurement->notes)
        BG_PUSH(arena, advice, *note);

    double needed = too_noisy ? time_needed(diagnosis, round_time, risk) : NAN;
    if (too_noisy && isnan(needed))
        BG_PUSH(arena, advice, "too noisy to gate; steady its work, or set `advisory: true`");
    else if (too_noisy)
        BG_PUSH(arena, advice,
                bg_format(arena,
                          "a change at its threshold could end inconclusive; set `max_time: "
                          "%.0fs`, or give it less work so that more runs fit",
                          ceil(needed / BG_SECOND)));
    if (!cpu || measurement->stage_of || benchmark->harness)
        return;
    if (diagnosis->value < BG_SHORTEST_COMMAND)
        BG_PUSH(arena, advice,
                "under 5 ms is mostly starting a process; give it more work, or use "
                "the C library");
    /* The limits leave room for noise around the 100% of one busy core. */
    if (cpu->value > 115)
        BG_PUSH(arena, advice,
                "it uses several cores, so neighbours disturb it more; fix its thread "
                "count in `env`");
    else if (cpu->value > 90 && diagnosis->value > 100 * BG_MILLISECOND && !in_turns &&
             benchmark->pairing != BG_PAIRING_CONCURRENT && benchmark->stages.count == 1 &&
             diagnosis->detectable > diagnosis->threshold / 2)
        BG_PUSH(arena, advice,
                "it is CPU-bound on one core; if it shares no file or port between runs, `pairing: "
                "concurrent` needs far fewer runs");
}

static void diagnose_part(bg_doctor_report *out, const subject *p, const bg_part *part,
                          double whole_round)
{
    bg_arena *arena = p->session->arena;
    const bg_samples *head = &part->arms[BG_HEAD], *twin = &part->arms[BG_BASE];
    if (!head->rounds && !head->failure)
        return;
    const bg_samples *failed = head->failure ? head : twin->failure ? twin : NULL;
    if (failed) {
        BG_PUSH(arena, &out->diagnoses,
                (bg_diagnosis){.suite = p->suite,
                               .name = part->name,
                               .error = failed->failure,
                               .output = failed->output});
        return;
    }

    /* The rows of a harness share their `max_time`. */
    double round_time = part->is_foreign_row
                            ? whole_round
                            : part->seconds * BG_SECOND / fmax(1, (double)head->rounds);
    double rounds = fmin((double)p->effort.max_runs,
                         fmax((double)p->effort.min_runs, p->effort.max_time / round_time));
    size_t results = p->benchmarks * part->siblings * head->run.measurements.count;
    double risk = bg_risks_of_look(bg_blaming_risk(results, true), (size_t)rounds).low;
    BG_EACH(const bg_measurement, each, head->run.measurements) {
        if (!bg_filter_picks(p->session->settings.filters, p->suite, each->name))
            continue;
        bg_diagnosis diagnosis = {.suite = p->suite, .name = each->name, .error = each->error};
        const bg_metric *metric = bg_main_metric(each);
        const bg_metric *again =
            metric ? bg_metric_find(bg_run_find(&twin->run, each->name), metric->name) : NULL;
        if (!each->error && !again)
            diagnosis.error = "two runs of it share no figure";
        if (!diagnosis.error) {
            diagnosis.unit = metric->unit;
            diagnosis.value = metric->value;
            diagnosis.noise = bg_noise_between(arena, again, metric);
            diagnosis.detectable = bg_detectable_change(diagnosis.noise, rounds, risk);
            diagnosis.threshold =
                bg_result_policy(arena, bg_policy_of(p->benchmark), each->name, each->stage_of)
                    .time;
            diagnosis.max_time = fmin(p->effort.max_time, rounds * round_time);
            advise(&diagnosis, p, each, round_time, risk, part->in_turns);
        }
        BG_PUSH(arena, &out->diagnoses, diagnosis);
    }
}

static int examine(bg_doctor_report *out, const subject *p, bg_error *err)
{
    bg_session *session = p->session;
    /* Both arms live in one tree, which is set up and torn down once. */
    bg_benchmark twin = *p->benchmark;
    twin.setup = twin.teardown = (bg_command){0};
    /* A few seconds are enough for a rough estimate of the noise. */
    bg_effort brief = {.min_runs = 5,
                       .max_runs = 100,
                       .min_runs_given = true,
                       .max_time = fmin(p->effort.max_time, 4 * BG_SECOND)};
    bg_benchmark_comparison comparison = {
        .suite = p->suite,
        .arms = {{p->benchmark, .root = session->project.root},
                 {&twin, .root = session->project.root}},
        .effort = session->settings.effort.max_runs ? p->effort : brief,
        .pairing = p->benchmark->pairing,
        .drive = p->benchmark->drive,
        .filters = session->settings.filters,
    };
    bg_comparison_outcome outcome;
    if (bg_run_comparison(&outcome, session, &comparison, err) < 0)
        return -1;
    double whole_round = 0;
    BG_EACH(const bg_part, part, outcome.sampled.parts)
        whole_round += part->seconds * BG_SECOND / fmax(1, (double)part->arms[BG_HEAD].rounds);
    BG_EACH(const bg_part, part, outcome.sampled.parts)
        diagnose_part(out, p, part, whole_round);
    BG_EACH(const char *, note, outcome.notes)
        BG_PUSH(session->arena, &out->advice, *note);
    return 0;
}

static void advise_on_machine(bg_doctor_report *out, const bg_session *session)
{
    bg_arena *arena = session->arena;
    double load;
    if (getloadavg(&load, 1) == 1 && load > (double)session->machine.cores)
        BG_PUSH(arena, &out->advice,
                bg_format(arena,
                          "the load average is %.1f on %zu core%s: verdicts hold, but take "
                          "longer than on a quiet machine",
                          load, session->machine.cores, bg_plural(session->machine.cores)));
    if (bg_cpu_frequency_varies(arena))
        BG_PUSH(arena, &out->advice,
                "the CPU's frequency varies; for stored mode, set its governor "
                "to `performance`");
}

int bg_doctor(bg_doctor_report *out, bg_session *session, bg_error *err)
{
    const bg_settings *settings = &session->settings;
    *out = (bg_doctor_report){.machine = session->machine.name};
    bg_sources suites;
    if (bg_sources_load(&suites, &session->project, NULL, settings->suites, err) < 0 ||
        bg_session_claim_tree(session, err) < 0)
        return -1;
    advise_on_machine(out, session);

    subject p = {.session = session};
    BG_EACH(const bg_suite_source, suite, suites)
        p.benchmarks += suite->file->benchmarks.count;
    BG_EACH(const bg_suite_source, suite, suites) {
        if (bg_filter_wants_any(session->arena, settings->filters, suite) &&
            bg_build_working_tree(session, suite, err) < 0)
            return -1;
        BG_EACH(const bg_benchmark, benchmark, suite->file->benchmarks) {
            p.suite = suite->name;
            p.benchmark = benchmark;
            p.effort = bg_session_effort(session, benchmark->effort, true);
            if (bg_filter_wants(session->arena, settings->filters, suite->name, benchmark) &&
                examine(out, &p, err) < 0)
                return -1;
        }
    }
    return out->diagnoses.count ? 0 : bg_nothing_matches(session->arena, settings->filters, err);
}
