/* Setting the arms up, finding out whether they run in slices, and taking them down again. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "measure/state.h"
#include "os/files.h"
#include "runner/failures.h"
#include "runner/metrics.h"
#include "util/clock.h"
#include "util/file.h"

/* The first slices show what a harness uses, and there may be hundreds. */
enum { CALLS_IN_SLICES = 5000 };
/* Here one process serves all rows, and they would take many times as long without turns. */
enum { CALLS_IN_LOCKSTEP = 500000 };

static bool is_live(const bg_sampled_arm *arm)
{
    return arm->runner.launcher && !arm->failure;
}

static bool is_driven(const bg_sampled_arm *arm)
{
    return arm->driver && !arm->driver->is_ours;
}

static bool is_observed(const bg_sampler *s)
{
    return s->request->arms[BG_BASE].benchmark || s->request->inspector.inspect;
}

static void observe(bg_sampled_arm *arm, bg_arena *arena, bool on)
{
    arm->runner.observation = on ? &arm->first_run.seen : NULL;
    if (on)
        arm->first_run = (bg_first_run){.root = bg_path_resolve(arena, arm->runner.root)};
}

static void keep_outcome(bg_sampled_arm *arm, const bg_sample *sample)
{
    arm->failure = sample->failure;
    arm->output = sample->output;
    arm->timed_out = sample->process.timed_out;
}

static void keep_warm_up(bg_sampled_arm *arm, const bg_arm_round *round)
{
    arm->names = round->results;
    arm->failure = round->failure;
    arm->output = round->output;
    bg_first_run *run = &arm->first_run;
    for (size_t step = 0; step < round->calls.count; step++) {
        const bg_execution *process = &round->processes[step];
        arm->timed_out |= process->timed_out;
        arm->activity.run_output = process->tail;
        if (!arm->runner.observation || arm->runner.benchmark->format)
            continue;
        run->cpu += process->cpu;
        run->disk_bytes += process->disk_bytes;
        run->peak_rss = process->peak_rss > run->peak_rss ? process->peak_rss : run->peak_rss;
    }
}

/* From now on the arm is run as written. Its last warm-up is observed. */
static int warm_up(bg_sampled_arm *arm, bg_sampler *s, size_t fewest, bg_error *err)
{
    const bg_benchmark *benchmark = arm->runner.benchmark;
    size_t runs = benchmark->warmup > fewest ? benchmark->warmup : fewest;
    arm->driver = NULL;
    for (size_t run = arm->listing.warmed_up && !arm->listing.rows.count;
         run < runs && !arm->failure; run++) {
        bg_arm_round round = {&arm->runner, .calls = bg_runner_calls(&arm->runner, s->arena)};
        observe(arm, s->arena, is_observed(s) && run + 1 == runs);
        int status = bg_run_round(&round, 1, &bg_sequential_pairing, &s->random, s->arena, err);
        if (status == 0)
            keep_warm_up(arm, &round);
        observe(arm, s->arena, false);
        if (status < 0)
            return -1;
    }
    return 0;
}

int bg_arm_folder(const char **out, bg_sampler *s, size_t arm, bg_error *err)
{
    const char *temporary = getenv("TMPDIR");
    temporary = bg_path_resolve(s->arena, temporary && *temporary ? temporary : "/tmp");
    if (!s->folder)
        s->folder = mkdtemp(bg_format(s->arena, "%s/benchgate-XXXXXX", temporary));
    if (!s->folder)
        return bg_fail(err, "cannot make a folder in %s: %s; set TMPDIR to one that is writable",
                       temporary, strerror(errno));
    *out = s->arms[arm].folder = bg_format(s->arena, "%s/%zu", s->folder, arm);
    return bg_folder_make(s->arena, *out, err);
}

static int list_rows(bg_sampler *s, size_t index, const bg_driver *driver, bg_error *err)
{
    bg_sampled_arm *arm = &s->arms[index];
    bg_listing *listing = &arm->listing;
    const char *prefix = s->request->prefix;
    bg_list_request request = {&arm->runner, s->arena, NULL, prefix ? prefix : ""};
    if (!driver->is_ours && bg_arm_folder(&request.folder, s, index, err) < 0)
        return -1;
    observe(arm, s->arena, driver->is_ours && is_observed(s)); /* that listing is the warm-up */
    int status = driver->list(listing, &request, err);
    observe(arm, s->arena, false);
    if (status < 0)
        return -1;
    if (listing->rows.count || (listing->narrowed && !listing->obstacle))
        arm->driver = driver;
    for (size_t i = 0; i < listing->rows.count; i++)
        bg_map_put(s->arena, &arm->rows, listing->rows.items[i].id, i);
    if (listing->warmed_up) {
        keep_outcome(arm, &listing->run);
        arm->activity.run_output = listing->run.process.tail;
    }
    if (listing->warmed_up && !arm->driver && !arm->failure)
        bg_metrics_reported(&arm->names, s->arena, arm->runner.benchmark, &listing->run.reported,
                            NULL, BG_RSS_FOR_NONE);
    return 0;
}

static bool is_anothers(const bg_sampler *s)
{
    return s->request->shard.count && !s->request->shard.is_owner && !s->arms[BG_HEAD].driver &&
           !s->out.own_rows.count;
}

static int open_arm(bg_sampler *s, size_t index, bg_error *err)
{
    bg_sampled_arm *arm = &s->arms[index];
    bg_arm_benchmark own = s->request->arms[index];
    bg_sample setup;
    *arm = (bg_sampled_arm){.activity.began = bg_file_time()};
    own.observation = s->request->inspector.inspect ? &arm->activity.setup : NULL;
    if (bg_runner_open(&setup, &arm->runner, s->arena, s->host, own, err) < 0)
        return -1;
    keep_outcome(arm, &setup);
    arm->activity.setup_output = setup.process.tail;

    const bg_driver *driver = bg_driver_for(own.benchmark->format);
    bool may_drive = index == BG_HEAD ? s->request->drive : driver == s->arms[BG_HEAD].driver;
    if (!arm->failure && driver && (driver->is_ours || may_drive) &&
        list_rows(s, index, driver, err) < 0)
        return -1;
    /* Where head is driven and this is not, a run tells whether it works at all. */
    return arm->driver || is_anothers(s) ? 0 : warm_up(arm, s, is_driven(&s->arms[BG_HEAD]), err);
}

/* Another commit that fails only once would let the change through unjudged. */
static int open_with_retry(bg_sampler *s, size_t index, bg_error *err)
{
    bg_sampled_arm *arm = &s->arms[index];
    if (open_arm(s, index, err) < 0)
        return -1;
    if (index != BG_HEAD && arm->failure && !arm->timed_out) {
        bg_runners_close(&(bg_runner *){&arm->runner}, 1, s->arena);
        if (open_arm(s, index, err) < 0)
            return -1;
    }
    if (arm->runner.benchmark->setup.text || arm->runner.service)
        bg_digest_inputs(&arm->first_run.seen, s->arms[BG_HEAD].activity.began);
    return index != BG_HEAD && arm->failure ? bg_check_space(arm->runner.root, arm->output, err)
                                            : 0;
}

/* Slices cannot be compared with whole runs, so one arm that cannot be driven decides for all. */
static int stop_driving(bg_sampler *s, const char *obstacle, bg_error *err)
{
    s->out.obstacle = obstacle;
    s->out.skipped.count = 0;
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        if (is_live(&s->arms[arm]) && is_driven(&s->arms[arm]) &&
            warm_up(&s->arms[arm], s, 0, err) < 0)
            return -1;
    return 0;
}

static const char *find_obstacle(const bg_sampler *s)
{
    for (const bg_sampled_arm *arm = s->arms; arm < s->arms + BG_ARMS; arm++) {
        const char *obstacle = arm->listing.obstacle;
        if (arm == s->arms && !is_driven(arm))
            return obstacle;
        if (is_live(arm) && !is_driven(arm))
            return bg_format(s->arena, "in %s, %s",
                             arm == &s->arms[BG_BASE] ? "the base" : "the baseline commit",
                             obstacle ? obstacle : "it is not the same harness");
    }
    return NULL;
}

static int try_slices(bg_sampler *s, bg_error *err)
{
    bool failed[BG_ARMS] = {0};
    bg_plan_parts(s);
    bg_strings names = {0};
    BG_EACH(const bg_part, part, s->out.parts)
        BG_PUSH(s->arena, &names, part->name);

    for (bg_sampled_arm *arm = s->arms; arm < s->arms + BG_ARMS; arm++) {
        observe(arm, s->arena, is_live(arm));
        arm->first_run.seen.call_limit =
            arm->listing.lockstep ? CALLS_IN_LOCKSTEP : CALLS_IN_SLICES;
    }
    int status = bg_try_rows(failed, s, err);
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        observe(&s->arms[arm], s->arena, false);

    for (size_t arm = BG_BASE; status == 0 && !failed[BG_HEAD] && arm < BG_ARMS; arm++) {
        if (failed[arm])
            status = warm_up(&s->arms[arm], s, 1, err);
        failed[BG_HEAD] = failed[arm] && is_live(&s->arms[arm]);
    }
    if (status < 0 || !failed[BG_HEAD])
        return status < 0 ? -1 : bg_size_rows(s, err);
    if (s->request->shard.count)
        s->out.own_rows = names;
    return stop_driving(s,
                        "some of its benchmarks fail or give no result when they are run alone; "
                        "let each set up what it needs",
                        err);
}

static int inspect(bg_sampler *s, bg_error *err)
{
    bg_activity activities[BG_ARMS];
    bg_objection objections[BG_ARMS] = {0};
    for (size_t index = 0; index < BG_ARMS; index++) {
        const bg_sampled_arm *arm = &s->arms[index];
        activities[index] = arm->activity;
        activities[index].run = arm->first_run.seen;
        activities[index].service =
            arm->runner.service ? bg_service_parent(arm->runner.service) : 0;
        activities[index].folder = arm->folder;
        activities[index].failure = arm->failure;
        activities[index].launcher =
            arm->runner.launcher ? bg_launcher_id(arm->runner.launcher) : 0;
    }
    bg_inspector inspector = s->request->inspector;
    if (inspector.inspect(objections, inspector.context, activities, err) < 0)
        return -1;
    for (size_t index = 0; index < BG_ARMS; index++) {
        if (!objections[index].failure)
            continue;
        s->arms[index].failure = objections[index].failure;
        s->arms[index].output = objections[index].output;
    }
    if (bg_compare_output(s, err) < 0)
        return -1;
    if (s->arms[BG_HEAD].failure) { /* one error, and not one for each row */
        s->arms[BG_HEAD].driver = NULL;
        bg_plan_parts(s);
    }
    return 0;
}

int bg_sampler_open(bg_sampler **out, bg_arena *arena, const bg_host *host,
                    const bg_sampler_request *request, bg_error *err)
{
    bg_sampler *s = *out = BG_NEW(arena, bg_sampler, 1);
    *s = (bg_sampler){
        .arena = arena,
        .host = host,
        .request = request,
        .pairing = &bg_sequential_pairing,
        .random = {(uint64_t)bg_now()},
    };
    const bg_sampled_arm *head = &s->arms[BG_HEAD];
    request->progress(
        request->context,
        (bg_sampler_progress){request->arms[BG_HEAD].benchmark->name, .time_left = NAN});
    for (size_t arm = 0; arm < BG_ARMS && !head->failure && (!arm || !is_anothers(s)); arm++)
        if (request->arms[arm].benchmark && open_with_retry(s, arm, err) < 0)
            return -1;

    const char *obstacle = find_obstacle(s);
    if ((obstacle ? stop_driving(s, obstacle, err) : is_driven(head) ? try_slices(s, err) : 0) < 0)
        return -1;
    if (!is_driven(head) && !is_anothers(s))
        bg_plan_parts(s);
    if (request->inspector.inspect && !head->failure && !is_anothers(s) && inspect(s, err) < 0)
        return -1;
    bg_add_lost_rows(s);
    return 0;
}

bg_sample bg_sampler_close(bg_sampler *s)
{
    bg_runner *last_first[BG_ARMS];
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        last_first[BG_ARMS - 1 - arm] = &s->arms[arm].runner;
    bg_runners_close(last_first, BG_ARMS, s->arena);
    bg_error ignored; /* it is the system's to clear up */
    if (s->folder)
        bg_remove(s->folder, &ignored);
    return s->arms[BG_HEAD].runner.teardown;
}
