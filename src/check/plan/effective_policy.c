#include "check/plan/effective_policy.h"

#include <limits.h>

#include "judge/stopping.h"

static bool is_stored(const bg_suite_file *suite)
{
    return suite->mode == BG_MODE_STORED;
}

bg_mode bg_mode_for(const bg_suite_file *base, const bg_suite_file *head)
{
    /* Both sides must agree, or a change could bring its own baseline and pass as all `new`. */
    return is_stored(head) && (!base || is_stored(base)) ? BG_MODE_STORED : BG_MODE_PAIRED;
}

bool bg_checks_drift(const bg_suite_file *base, const bg_suite_file *head)
{
    return head->drift || (base && base->drift);
}

/* The base decides. Driving is quicker, but whole runs see late effects, so neither is stricter. */
bool bg_drives(const bg_benchmark *base, const bg_benchmark *head)
{
    return !head->service.text && (base && base->harness ? base->drive : head->drive);
}

/* Whether head's `inputs` could skip a change that the base's would have measured. */
static bool narrows_inputs(bg_strings base, bg_strings head)
{
    bool dropped = !base.count;
    BG_EACH(const char *, glob, base)
        dropped = dropped || !bg_strings_have(head, *glob);
    return dropped && head.count;
}

/* Less time to reach a verdict would turn a failure into `inconclusive`. */
static bg_effort greater_effort(bg_strings *loosened, bg_arena *arena, bg_effort base,
                                bg_effort head)
{
    bg_effort old = bg_effort_with_defaults(base, true), new = bg_effort_with_defaults(head, true);
    if (new.max_time < old.max_time) {
        BG_PUSH(arena, loosened, "max_time");
        head.max_time = base.max_time;
    }
    if (head.max_runs && new.max_runs < old.max_runs) {
        BG_PUSH(arena, loosened, "max_runs");
        head.max_runs = base.max_runs;
    }
    if (new.min_runs < old.min_runs)
        head.min_runs = base.min_runs;
    return head;
}

/* Ranks pairings by strictness. The more the arms overlap, the less of their waiting is seen. */
static int strictness(bg_pairing_choice pairing)
{
    return pairing == BG_PAIRING_SEQUENTIAL ? 2 : pairing == BG_PAIRING_DEFAULT;
}

static bg_exit_codes common_exit_codes(bool *widened, bg_arena *arena, bg_exit_codes old,
                                       bg_exit_codes new)
{
    bg_exit_codes common = {0};
    *widened = false;
    for (int code = 0; code <= UCHAR_MAX; code++) {
        if (bg_allows_exit(new, code) && bg_allows_exit(old, code))
            BG_PUSH(arena, &common, code);
        *widened |= bg_allows_exit(new, code) && !bg_allows_exit(old, code);
    }
    if (!common.count)
        BG_PUSH(arena, &common, -1); /* An empty list would allow 0. */
    return *widened ? common : new;
}

/* `exit_codes` and `same_output` describe one command, so they do not carry over to another. */
static void hold_to_outcome(bg_benchmark *held, bg_strings *loosened, bg_arena *arena,
                            const bg_benchmark *old)
{
    bool same_work = bg_equal(bg_work_of(arena, old), bg_work_of(arena, held)), widened = false;
    if (same_work && (old->exit_codes.count || held->exit_codes.count))
        held->exit_codes = common_exit_codes(&widened, arena, old->exit_codes, held->exit_codes);
    if (widened)
        BG_PUSH(arena, loosened, "exit_codes");
    if (old->same_output && !held->same_output)
        BG_PUSH(arena, loosened, "same_output");
    held->same_output |= same_work && old->same_output;
}

/* Takes the stricter of each setting, and lists what head had relaxed. */
static void hold_to(bg_effective_policy *effective, bg_strings *loosened, bg_arena *arena,
                    const bg_benchmark *old, const bg_benchmark *new)
{
    const char *policy;
    effective->policy = bg_policy_stricter(&policy, arena, &old->policy, &new->policy);
    if (policy)
        BG_PUSH(arena, loosened, policy);
    effective->effort = greater_effort(loosened, arena, old->effort, new->effort);
    effective->drive = bg_drives(old, new);
    if (effective->drive != new->drive &&new->harness)
        BG_PUSH(arena, loosened, "drive");
    if (strictness(new->pairing) < strictness(old->pairing)) {
        effective->pairing = old->pairing;
        BG_PUSH(arena, loosened, "pairing");
    }
    if (narrows_inputs(old->inputs, new->inputs))
        BG_PUSH(arena, loosened, "inputs");
    hold_to_outcome(&effective->benchmark, loosened, arena, old);
}

bg_effective_policy bg_effective_policy_for(bg_arena *arena, const bg_suite_file *base,
                                            const bg_suite_file *head, bg_base_match old,
                                            const bg_benchmark *benchmark)
{
    bg_effective_policy effective = {
        benchmark->policy, benchmark->effort, benchmark->pairing, benchmark->drive, NULL,
        *benchmark};
    bg_strings loosened = {0}, changes = {0};
    if (old.benchmark)
        hold_to(&effective, &loosened, arena, old.benchmark, benchmark);
    if (base && base->drift && !head->drift)
        BG_PUSH(arena, &loosened, "drift");
    if ((base && head->min_decided < base->min_decided) ||
        (old.suite && head->min_decided < old.suite->min_decided))
        BG_PUSH(arena, &loosened, "min_decided");
    if (base && is_stored(head) && !is_stored(base))
        BG_PUSH(arena, &loosened, "mode");

    if (old.benchmark && !old.renamed &&
        !bg_equal(bg_work_of(arena, old.benchmark), bg_work_of(arena, benchmark)))
        BG_PUSH(arena, &changes, "its command changed");
    if (loosened.count)
        BG_PUSH(arena, &changes,
                bg_format(arena, "its policy was loosened (%s), which counts from the next change",
                          bg_join(arena, loosened, ", ")));
    effective.changed = changes.count ? bg_join(arena, changes, "; ") : NULL;
    return effective;
}
