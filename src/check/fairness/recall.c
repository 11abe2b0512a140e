/*
 * A commit that has been observed once need not run again to show what it uses. If none of that is
 * different in head, then head would do the very same, and need not run either.
 */
#include <inttypes.h>

#include "check/fairness/inspection.h"
#include "check/plan/base_match.h"
#include "core/util/file.h"

/* The name leaves out the commit and the environment, since the slot's key has them. */
static const char *name_of(const bg_inspection *in, size_t arm)
{
    const bg_benchmark *benchmark = in->benchmarks[arm].benchmark;
    uint64_t hash = bg_hash(bg_hash(0, in->arms->suite), benchmark->name);
    return bg_format(in->arena, "run-%016" PRIx64, bg_hash(hash, bg_work_of(in->arena, benchmark)));
}

/* A benchmark that leaves a file behind must run, since a later one may rely on the file. */
static bool leaves_a_file(const bg_inspection *in, size_t arm, const bg_footprint *footprint)
{
    const bg_arm_benchmark *own = &in->benchmarks[arm];
    const char *output = own->benchmark->output;
    output = output ? bg_path_resolve(in->arena, bg_path(in->arena, own->root, output)) : NULL;
    BG_EACH(const bg_use, use, footprint->table.uses) {
        const char *inside = bg_own_path(in, arm, use->path);
        if (use->how & BG_WRITTEN && !(output && bg_path_within(use->path, output)) &&
            !bg_is_hidden(inside ? inside : use->path) && !bg_is_bookkeeping(use->path) &&
            bg_exists(use->path) && !bg_is_folder(use->path))
            return true;
    }
    return false;
}

int bg_keep_footprint(const bg_inspection *in, size_t arm, const bg_footprint *footprint,
                      bg_error *err)
{
    const bg_activity *activity = &in->activities[arm];
    if (!in->arms->requests[arm].commit || footprint->doubt || activity->failure ||
        (activity->is_captured && !activity->lists_inputs) || leaves_a_file(in, arm, footprint))
        return 0;
    bg_footprint kept = *footprint;
    kept.doubt = activity->is_captured ? "the tool may find other sources now" : NULL;
    BG_EACH(const bg_measurement, each, activity->names->measurements) {
        if (each->error)
            return 0;
        BG_PUSH(in->arena, &kept.rows, each->name);
        BG_PUSH(in->arena, &kept.rows, each->stage_of ? each->stage_of : "");
    }
    return bg_footprint_keep(&kept, &in->arms->builds[arm].slot, name_of(in, arm),
                             &in->session->host, err);
}

/* Edits to existing documents cannot bring a new source or benchmark into a program. */
static bool only_documents_are_edited(const bg_inspection *in)
{
    BG_EACH(const char *, file, in->arms->changes.files)
        if (!bg_is_document(*file) ||
            !bg_inventory_find(&in->arms->builds[BG_BASE].slot.inventory, *file))
            return false;
    return true;
}

bool bg_recall_footprint(bg_footprint *out, const bg_inspection *in)
{
    const bg_build *base = &in->arms->builds[BG_BASE];
    if (!base->root ||
        !bg_footprint_recall(out, in->arena, &base->slot, name_of(in, BG_BASE), &in->session->host))
        return false;
    out->doubt = only_documents_are_edited(in) ? NULL : out->doubt;
    return out->rows.count && !out->doubt;
}
