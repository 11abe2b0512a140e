/* What an arm was seen to depend on, and whether that is all. */
#include <sys/stat.h>

#include "fairness/inspection.h"
#include "util/file.h"

static const char *doubt_about(const bg_observation *seen)
{
    if (seen->connects || seen->binds || seen->uses_ipc)
        return "it uses a socket, or memory that other processes share";
    if (seen->lingers)
        return "it leaves a process running";
    return bg_why_unsure(seen);
}

static const char *find_doubt(const bg_inspection *in, size_t arm)
{
    const bg_benchmark *benchmark = in->benchmarks[arm].benchmark;
    const bg_activity *activity = &in->activities[arm];
    if (benchmark->size)
        return "a size is quicker to measure than to prove unchanged";
    if (benchmark->service.text)
        return "it has a service";
    if (!activity->run.calls)
        return "it had no warm-up that could be observed";
    const char *doubt = doubt_about(&activity->run);
    return doubt ? doubt : doubt_about(&activity->setup);
}

/* The driver's folder holds its own files, and programs for which their inputs stand. */
static void add_uses(bg_footprint *footprint, const bg_inspection *in, size_t arm, bg_uses uses)
{
    const char *folder = in->activities[arm].folder;
    const char *drivers = folder ? bg_path_folder(in->arena, folder) : NULL;
    BG_EACH(const bg_use, use, uses) {
        if (drivers && bg_path_within(use->path, drivers))
            continue;
        bg_use_merge(&footprint->table, in->arena, *use);
        if (S_ISFIFO(use->type) && use->how & BG_READ && !footprint->doubt)
            footprint->doubt = "it reads a named pipe";
    }
}

bg_footprint bg_footprint_of(const bg_inspection *in, size_t arm, size_t program)
{
    const bg_activity *activity = &in->activities[arm];
    bg_footprint footprint = {.doubt = find_doubt(in, arm)};
    add_uses(&footprint, in, arm, activity->setup.uses);
    for (size_t i = 0; i < activity->programs.count; i++) {
        const bg_program_activity *each = &activity->programs.items[i];
        if (program != i && program != BG_ALL_PROGRAMS)
            continue;
        add_uses(&footprint, in, arm, each->uses);
        BG_EACH(const char *, input, each->inputs)
            bg_use_path(&footprint.table, in->arena, (bg_lookup){*input, BG_READ, .by_tool = true});
        footprint.doubt = footprint.doubt ? footprint.doubt : each->doubt;
    }
    return footprint;
}
