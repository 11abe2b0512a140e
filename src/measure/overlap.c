#include "measure/overlap.h"

#include "core/stats/stats.h"
#include "core/util/file.h"
#include "core/util/map.h"
#include "core/util/units.h"
#include "os/machine.h"

/* A shorter command gets enough rounds, and its pairs lie close together, without turns. */
static const double LONG_COMMAND = 200 * BG_MILLISECOND;
/* The disk would go on working for a stopped arm, so a command that uses more takes no turns. */
static const double MUCH_DISK = 16 * BG_MEBIBYTE;
/* An arm that sees its stops does half as much, or reports twice the time. Noise rarely does. */
static const double LESS_DONE = 0.56, STOPS_INCLUDED = 1.5;

static const char *find_shared_file(const bg_first_run *runs, size_t count, bg_arena *arena)
{
    bg_map writers = {0};
    for (size_t arm = 0; arm < count; arm++) {
        BG_EACH(const char *, path, runs[arm].seen.written) {
            /* The cache may lie inside the working tree, so the innermost root owns a file. */
            const char *owner = NULL;
            for (size_t other = 0; other < count; other++)
                if (bg_path_within(*path, runs[other].root) &&
                    (!owner || bg_path_within(runs[other].root, owner)))
                    owner = runs[other].root;
            size_t writer;
            if ((owner && !bg_equal(owner, runs[arm].root)) ||
                (bg_map_get(&writers, *path, &writer) && writer != arm))
                return *path;
            bg_map_put(arena, &writers, *path, arm);
        }
    }
    return NULL;
}

/* A command that listens on an address that no other arm uses is taken to talk only to itself. */
static bool shares_channel(const bg_first_run *runs, size_t count, const bg_first_run *run)
{
    for (const bg_first_run *other = runs; other < runs + count; other++)
        BG_EACH(const char *, address, run->seen.addresses)
            if (other != run && bg_strings_have(other->seen.addresses, *address))
                return true;
    return run->seen.uses_ipc || (run->seen.connects && !run->seen.binds);
}

static const char *find_collision(const bg_first_run *runs, size_t count, bg_arena *arena)
{
    double memory = 0;
    for (const bg_first_run *run = runs; run < runs + count; run++) {
        if (!run->root)
            return "it has no warm-up run to observe";
        if (run->seen.incomplete)
            return "its warm-up run could not be observed to the end";
        if (shares_channel(runs, count, run))
            return "it uses a socket or another channel that they might share";
        /* The peak is that of the largest process, and each core may hold one. */
        memory += run->peak_rss * (run->seen.cores > 1 ? run->seen.cores : 1);
    }
    if (memory > bg_available_memory(arena) / 2)
        return "they might not fit in memory together";
    const char *path = find_shared_file(runs, count, arena);
    return path ? bg_format(arena, "they share the file %s", bg_path_name(path)) : NULL;
}

/* A harness's disk traffic is mostly that of starting it for the first time. */
static bool would_hide_waits(const bg_first_run *run)
{
    return run->seen.hidden_waits || (!run->is_harness && run->disk_bytes > MUCH_DISK);
}

bool bg_is_long(const bg_first_run *runs, size_t count)
{
    for (const bg_first_run *run = runs; run < runs + count; run++)
        if (run->cpu >= LONG_COMMAND)
            return true;
    return false;
}

const char *bg_why_no_turns(const bg_first_run *runs, size_t count, bg_arena *arena)
{
    for (const bg_first_run *run = runs; run < runs + count; run++) {
        if (run->seen.leaves_session)
            return "it starts processes that cannot be stopped with it";
        if (would_hide_waits(run))
            return "interleaving could hide its waiting, for timers or the disk";
        if (!run->is_harness && run->seen.threads <= 1 && run->seen.waited > run->cpu)
            return "it mostly sleeps";
    }
    return find_collision(runs, count, arena);
}

bool bg_did_less(const bg_first_run *alone, double cpu_in_turns)
{
    return !alone->is_harness && alone->cpu >= LONG_COMMAND &&
           cpu_in_turns < LESS_DONE * alone->cpu;
}

bool bg_reported_its_stops(bg_arena *scratch, const bg_run *alone, const bg_run *in_turns)
{
    bg_numbers costs = {0};
    BG_EACH(const bg_measurement, each, in_turns->measurements) {
        const bg_metric *now = bg_main_metric(each);
        const bg_metric *before =
            now ? bg_metric_find(bg_run_find(alone, each->name), now->name) : NULL;
        if (before && before->value > 0 && now->value > 0)
            BG_PUSH(scratch, &costs,
                    now->higher_is_better ? before->value / now->value
                                          : now->value / before->value);
    }
    return bg_median(scratch, costs) > STOPS_INCLUDED;
}
