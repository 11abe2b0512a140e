/* Gathers what an arm was seen to depend on, and says whether that is all. */
#include <sys/stat.h>

#include "check/fairness/inspection.h"
#include "core/util/file.h"

const bg_input *bg_find_input(const bg_observation *seen, const char *path)
{
    BG_EACH(const bg_input, input, seen->inputs)
        if (bg_equal(input->path, path))
            return input;
    return NULL;
}

bool bg_has_read(const bg_activity *arm, const char *path)
{
    return bg_find_input(&arm->setup, path) || bg_find_input(&arm->run, path);
}

static const char *doubt_about(const bg_observation *seen)
{
    if (seen->connects || seen->binds || seen->uses_ipc)
        return "it uses a socket, or memory that other processes share";
    if (seen->left_process_running)
        return "it leaves a process running";
    return bg_why_uses_incomplete(seen);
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

/* The driver's folder is left out. The programs in it are represented by their sources. */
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
