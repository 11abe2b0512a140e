/* Criterion. Before 0.4, it takes only whole seconds. */
#include <string.h>

#include "driver/cargo.h"
#include "util/file.h"

enum { CUT_TITLE = 100 }; /* bytes of a long name that are printed, less any part of a character */

#define LENGTH "--sample-size --warm-up-time --measurement-time"
static const char VALUED[] = LENGTH
    " -c --color --colour -s --save-baseline -b --baseline --baseline-lenient "
    "--load-baseline --format --profile-time --nresamples --noise-threshold --confidence-level "
    "--significance-level --plotting-backend --output-format";
static const char REPLACED[] = "-s --save-baseline -b --baseline --baseline-lenient "
                               "--discard-baseline -n --noplot --plotting-backend --nresamples";

/* The size of a name without the " #2" that Criterion or the reader gives to a repeated one. */
static size_t unnumbered_size(const char *name)
{
    const char *mark = strrchr(name, '#');
    bool numbered = mark && mark > name && mark[-1] == ' ' && mark[1] &&
                    !mark[1 + strspn(mark + 1, "0123456789")];
    return numbered ? (size_t)(mark - 1 - name) : strlen(name);
}

static bool is_cut(const char *title)
{
    size_t size = unnumbered_size(title);
    return size >= CUT_TITLE && bg_after(title + size - strlen("..."), "...");
}

/* A filter sees a name as it was before being cut or numbered, so this may match namesakes too. */
static const char *pattern_for(bg_arena *arena, const char *title)
{
    size_t whole = unnumbered_size(title), kept = whole - (is_cut(title) ? strlen("...") : 0);
    const char *start = bg_regex_quote(arena, bg_copy_bytes(arena, title, kept));
    return kept < whole   ? bg_format(arena, "%s.*", start)
           : title[whole] ? bg_format(arena, "%s(%s)?", start, title + whole)
                          : start;
}

/* A round gives all of a program's results, where a folder within Criterion's would give some. */
static bool reads_whole_folder(const bg_driver_request *request, const bg_call *call)
{
    bg_arena *arena = request->arena;
    bg_job job = bg_runner_job(request->runner, arena, call);
    const char *home = bg_environment_get(job.environment, "CRITERION_HOME");
    const char *output = bg_path_resolve(arena, call->output);
    return home ? bg_equal(output, bg_path_resolve(arena, bg_path(arena, job.folder, home)))
                : bg_equal(bg_path_name(output), "criterion");
}

/* Keeps the user's own results and baselines out of it. */
static bg_call with_own_folder(const bg_driver_request *request, bg_call call)
{
    bg_arena *arena = request->arena;
    const char *home = bg_path(arena, request->folder, "criterion");
    bg_call_set(arena, &call, "CRITERION_HOME", home);
    call.output = call.output ? home : NULL;
    call.owns_output = true;
    return call;
}

bg_call bg_call_criterion(const bg_harness *harness, bg_arena *arena, bg_call program,
                          bg_order order)
{
    /* Where the folder is not the `output`, nothing else empties it. */
    bg_error ignored; /* Then Criterion only spends time on comparing with the last round. */
    if (!program.output)
        bg_remove(bg_environment_get(program.settings, "CRITERION_HOME"), &ignored);

    bg_arguments own = bg_take_arguments(arena, &program, program.first_argument, VALUED);
    if (order.rows.count) {
        bg_strings patterns = {0};
        BG_EACH(const char *, row, order.rows)
            BG_PUSH(arena, &patterns, pattern_for(arena, *row));
        own = bg_arguments_without(arena, own, BG_NO_FLAG " --exact");
        BG_PUSH(
            arena, &own,
            (bg_argument){BG_NO_FLAG, bg_format(arena, "^(%s)$", bg_join(arena, patterns, "|"))});
    }
    if (order.length == BG_BRIEFLY)
        own = bg_arguments_without(arena, own, LENGTH " --quick");
    const char *seconds = harness->is_old              ? "1"
                          : order.length == BG_BRIEFLY ? "0.001"
                                                       : bg_format(arena, "%g", BG_USUAL_MS / 1e3);
    bg_add_default(arena, &own, "--warm-up-time", seconds);
    bg_add_default(arena, &own, "--measurement-time", seconds);
    if (!bg_find_argument(own, "--quick")) /* It refuses the two together. */
        bg_add_default(arena, &own, "--sample-size", "10");
    return bg_call_with_arguments(arena, program, own);
}

int bg_open_criterion(bg_harness *out, const bg_driver_request *request, bg_rust_programs programs,
                      bg_error *err)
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
        call = bg_call_with(arena, call, "--noplot", "--nresamples", "16", NULL);
        BG_PUSH(arena, &out->programs, each->program);
        out->programs.items[out->programs.count - 1].call = call;
    }
    if (!out->programs.count)
        return 0;
    bg_call brief =
        bg_call_criterion(out, arena, out->programs.items->call, (bg_order){.length = BG_BRIEFLY});
    bg_execution asked;
    if (bg_ask(&asked, request, bg_call_with(arena, brief, "--list", NULL), err) < 0)
        return -1;
    out->is_old = asked.failure;
    return 0;
}

static int open_harness(bg_harness *out, const bg_driver_request *request, bg_error *err)
{
    bg_rust_programs programs;
    if (bg_find_rust_programs(&programs, out, request, err) < 0)
        return -1;
    return bg_open_criterion(out, request, programs, err);
}

const bg_driver bg_criterion_driver = {"criterion", .open = open_harness,
                                       .call = bg_call_criterion};
