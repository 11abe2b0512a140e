/* Drives Criterion. Version 0.3, which Debian 12 ships, takes only whole seconds. */
#include <string.h>

#include "core/util/file.h"
#include "harness/common/names.h"
#include "harness/criterion/drive.h"

/* Criterion prints this many bytes of a long name, less any part of a character. */
enum { CUT_TITLE = 100 };

#define LENGTH "--sample-size --warm-up-time --measurement-time"
static const char VALUED[] = LENGTH
    " -c --color --colour -s --save-baseline -b --baseline --baseline-lenient "
    "--load-baseline --format --profile-time --nresamples --noise-threshold --confidence-level "
    "--significance-level --plotting-backend --output-format";
static const char REPLACED[] = "-s --save-baseline -b --baseline --baseline-lenient "
                               "--discard-baseline -n --noplot --plotting-backend --nresamples";

static bool is_cut(const char *title)
{
    size_t size = bg_unnumbered_size(title);
    return size >= CUT_TITLE && bg_after(title + size - strlen("..."), "...");
}

/* A filter sees a name as it was before being cut or numbered, so this may match namesakes too. */
static const char *pattern_for(bg_arena *arena, const char *title)
{
    size_t whole = bg_unnumbered_size(title), kept = whole - (is_cut(title) ? strlen("...") : 0);
    const char *start = bg_regex_quote(arena, bg_copy_bytes(arena, title, kept));
    return kept < whole   ? bg_format(arena, "%s.*", start)
           : title[whole] ? bg_format(arena, "%s(%s)?", start, title + whole)
                          : start;
}

/* A driven run reads all of a program's results, so `output` must not pick only some of them. */
static bool reads_whole_folder(const bg_driver_request *request, const bg_call *call)
{
    bg_arena *arena = request->arena;
    bg_job job = bg_runner_job(request->runner, arena, call);
    const char *home = bg_environment_get(job.environment, "CRITERION_HOME");
    const char *output = bg_path_resolve(arena, call->output);
    return home ? bg_equal(output, bg_path_resolve(arena, bg_path(arena, job.folder, home)))
                : bg_equal(bg_path_name(output), "criterion");
}

/* Gives Criterion an empty folder, so that the user's own results and baselines are left alone. */
static bg_call with_own_folder(const bg_driver_request *request, bg_call call)
{
    bg_arena *arena = request->arena;
    const char *home = bg_path(arena, request->folder, "criterion");
    bg_call_set(arena, &call, "CRITERION_HOME", home);
    call.output = call.output ? home : NULL;
    call.owns_output = true;
    return call;
}

bg_call bg_call_criterion(const bg_arm_harness *harness, bg_arena *arena, bg_call program,
                          bg_order order)
{
    /* Where the folder is not the `output`, nothing else empties it. */
    /* If this fails, Criterion only wastes time on comparing with the last round. */
    bg_error ignored;
    if (!program.output)
        bg_remove(bg_environment_get(program.settings, "CRITERION_HOME"), &ignored);

    bg_arguments own = bg_take_arguments(arena, &program, program.first_argument, VALUED);
    if (order.rows.count) {
        bg_strings patterns = {0};
        BG_EACH(const char *, row, order.rows)
            BG_PUSH(arena, &patterns, pattern_for(arena, *row));
        bg_replace_arguments(arena, &own, BG_NO_FLAG " --exact", BG_NO_FLAG,
                             bg_format(arena, "^(%s)$", bg_join(arena, patterns, "|")));
    }
    if (order.length == BG_BRIEFLY)
        own = bg_arguments_without(arena, own, LENGTH " --quick");
    const char *seconds = harness->is_old              ? "1"
                          : order.length == BG_BRIEFLY ? "0.001"
                                                       : bg_format(arena, "%g", BG_USUAL_MS / 1e3);
    bg_add_default(arena, &own, "--warm-up-time", seconds);
    bg_add_default(arena, &own, "--measurement-time", seconds);
    if (!bg_has_argument(own, "--quick")) /* Criterion refuses --quick with a size. */
        /* Ten is the smallest size that Criterion accepts. */
        bg_add_default(arena, &own, "--sample-size", "10");
    return bg_call_with_arguments(arena, program, own);
}

int bg_open_criterion(bg_arm_harness *out, const bg_driver_request *request,
                      bg_rust_programs programs, bg_error *err)
{
    bg_arena *arena = request->arena;
    bool reads_folder = !out->obstacle && programs.items->program.call.output;
    if (reads_folder && !reads_whole_folder(request, &programs.items->program.call))
        out->obstacle = "`output` is not Criterion's whole folder; name target/criterion, and "
                        "pick benchmarks with a filter in `run`";
    for (size_t i = 0; i < programs.count; i++) {
        /* In a shared folder the last namesake replaces the others, so it gets the plain name. */
        const bg_rust_program *each = &programs.items[reads_folder ? programs.count - 1 - i : i];
        if (out->obstacle || each->harness != BG_RUST_CRITERION)
            continue;
        bg_call call = with_own_folder(request, each->program.call);
        bg_arguments own = bg_take_arguments(arena, &call, call.first_argument, VALUED);
        call = bg_call_with_arguments(arena, call, bg_arguments_without(arena, own, REPLACED));
        /* Criterion's plots and intervals are not used, so it need spend no time on them. */
        call = bg_call_with(arena, call, "--noplot", "--nresamples", "16", NULL);
        BG_PUSH(arena, &out->programs, each->program);
        out->programs.items[out->programs.count - 1].call = call;
    }
    if (!out->programs.count)
        return 0;
    /* Version 0.3 gives itself away by refusing the fraction of a second in a brief call. */
    bg_call brief =
        bg_call_criterion(out, arena, out->programs.items->call, (bg_order){.length = BG_BRIEFLY});
    bg_execution asked;
    if (bg_ask(&asked, request, bg_call_with(arena, brief, "--list", NULL), err) < 0)
        return -1;
    out->is_old = asked.failure;
    return 0;
}

static int open_harness(bg_arm_harness *out, const bg_driver_request *request, bg_error *err)
{
    bg_rust_programs programs;
    if (bg_find_rust_programs(&programs, out, request, err) < 0)
        return -1;
    return bg_open_criterion(out, request, programs, err);
}

const bg_driver bg_criterion_driver = {.open = open_harness, .call = bg_call_criterion};
