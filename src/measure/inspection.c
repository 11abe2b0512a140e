/* Shows the warmed-up arms to the inspector, which may object to them or let parts be skipped. */
#include "measure/state.h"

static bool is_planned(const bg_sampler *s, size_t arm, size_t program)
{
    BG_EACH(const bg_part_plan, plan, s->plans)
        if (plan->rows[arm] && plan->rows[arm]->program == program)
            return true;
    return false;
}

static int describe_programs(bg_activity *out, bg_sampler *s, size_t index, bg_error *err)
{
    bg_sampled_arm *arm = &s->arms[index];
    bg_uses all = arm->first_run.seen.uses;
    if (!arm->driver) {
        BG_PUSH(s->arena, &out->programs, (bg_program_activity){.uses = all});
        return 0;
    }
    out->is_captured = arm->harness.is_captured;
    out->lists_inputs = arm->driver->list_inputs;
    bg_driver_request request = {&arm->runner, s->arena, arm->folder, "", NULL};
    bool is_wanted = index != BG_BASELINE_ARM && !s->request->earlier;
    for (size_t i = 0, from = 0; i < arm->harness.programs.count; from = arm->uses_ends[i++]) {
        bg_program *program = &arm->harness.programs.items[i];
        if (is_wanted && program->lister.command.text && is_planned(s, index, i) &&
            arm->driver->list_inputs(program, &request, err) < 0)
            return -1;
        bg_uses own = {all.count ? all.items + from : NULL, arm->uses_ends[i] - from, 0};
        BG_PUSH(s->arena, &out->programs,
                (bg_program_activity){own, program->inputs, program->doubt});
    }
    return 0;
}

static int describe_arm(bg_activity *out, bg_sampler *s, size_t index, bg_error *err)
{
    const bg_sampled_arm *arm = &s->arms[index];
    *out = arm->activity;
    out->run = arm->first_run.seen;
    out->service = arm->runner.service ? bg_service_parent(arm->runner.service) : 0;
    out->folder = arm->folder;
    out->failure = arm->failure;
    out->launcher = arm->runner.launcher ? bg_launcher_id(arm->runner.launcher) : 0;
    out->names = &arm->names;
    return describe_programs(out, s, index, err);
}

static bool have_same_names(const bg_sampler *s)
{
    const bg_run *head = &s->arms[BG_HEAD].names, *base = &s->arms[BG_BASE].names;
    bool any_works = false;
    BG_EACH(const bg_measurement, each, head->measurements) {
        const bg_measurement *same = bg_run_find(base, each->name);
        if (!same || !same->error != !each->error)
            return false;
        any_works |= !each->error;
    }
    return any_works && head->measurements.count == base->measurements.count;
}

static void skip_whole(bg_sampler *s, const bg_activity *activities)
{
    bg_inspector inspector = s->request->inspector;
    bg_part *part = s->out.parts.items;
    part->difference = inspector.find_difference(inspector.context, activities, 0, 0);
    if (!part->difference && !have_same_names(s))
        part->difference = "head and the base did not give the same results";
    part->skipped = part->difference ? NULL : &s->arms[BG_HEAD].names;
}

static void skip_rows(bg_sampler *s, const bg_activity *activities)
{
    bg_inspector inspector = s->request->inspector;
    const bg_part_plan *asked = NULL;
    const char *difference = NULL;
    for (size_t number = 0; number < s->plans.count; number++) {
        const bg_part_plan *plan = &s->plans.items[number];
        const bg_row *head = plan->rows[BG_HEAD], *base = plan->rows[BG_BASE];
        bg_part *part = &s->out.parts.items[number];
        if (!base || head->fails || base->fails)
            continue;
        /* A program's rows follow each other, so one answer serves them all. */
        if (!asked || asked->rows[BG_HEAD]->program != head->program ||
            asked->rows[BG_BASE]->program != base->program)
            difference = inspector.find_difference(inspector.context, activities, head->program,
                                                   base->program);
        asked = plan;
        part->difference = difference;
        if (difference)
            continue;
        bg_run *name = BG_NEW(s->arena, bg_run, 1);
        bg_run_entry(s->arena, name, part->name);
        part->skipped = name;
    }
}

int bg_inspect_arms(bg_sampler *s, bg_error *err)
{
    bg_sampled_arm *head = &s->arms[BG_HEAD], *base = &s->arms[BG_BASE];
    bg_activity activities[BG_ARMS];
    bg_objection objections[BG_ARMS] = {0};
    for (size_t index = 0; index < BG_ARMS; index++)
        if (describe_arm(&activities[index], s, index, err) < 0)
            return -1;
    bg_inspector inspector = s->request->inspector;
    if (inspector.inspect(objections, inspector.context, activities, err) < 0)
        return -1;
    for (size_t index = 0; index < BG_ARMS; index++) {
        if (!objections[index].failure)
            continue;
        s->arms[index].failure = objections[index].failure;
        s->arms[index].output = objections[index].output;
    }

    if (inspector.find_difference && base->runner.launcher && !head->failure && !base->failure &&
        head->driver == base->driver)
        (head->driver ? skip_rows : skip_whole)(s, activities);
    if (s->plans.count && !s->out.parts.items->skipped && bg_compare_output(s, err) < 0)
        return -1;
    /* One part for the whole benchmark gives one error, not one for each row. */
    if (head->failure) {
        head->driver = NULL;
        bg_plan_parts(s);
    }
    return 0;
}
