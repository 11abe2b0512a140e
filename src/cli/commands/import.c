#include "import/import.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "llama/simplified.h"

#define SIMPLIFIED "llama-simplified"

static int write_simplified(bg_text *out, bg_run *run, const char *path, bg_error *err)
{
    bg_strings left_out;
    if (bg_write_llama_simplified(out, &left_out, run, err) < 0)
        return bg_fail_within(err, "%s", path);
    if (left_out.count)
        BG_PUSH(out->arena, &run->warnings,
                bg_format(out->arena,
                          "%s: left out, as in no pair of a prompt and a generation test: %s", path,
                          bg_join(out->arena, left_out, ", ")));
    return 0;
}

static int import(const bg_arguments *arguments, bg_error *err)
{
    bg_arena *arena = arguments->arena;
    const char *path = arguments->operands.items[0], *to = bg_option_value(arguments, BG_OPTION_TO);
    if (to && !bg_equal(to, "benchgate") && !bg_equal(to, SIMPLIFIED))
        return bg_fail(err, "cannot write '%s'; --to takes benchgate or " SIMPLIFIED, to);

    bg_run run;
    if (bg_import_operand(&run, arena, path, bg_option_value(arguments, BG_OPTION_FORMAT), err) < 0)
        return -1;
    path = bg_equal(path, "-") ? BG_STANDARD_INPUT : path;
    bg_text text = {.arena = arena};
    if (!bg_equal(to, SIMPLIFIED))
        bg_run_write(&text, &run);
    else if (write_simplified(&text, &run, path, err) < 0)
        return -1;

    if (run.cut_off)
        bg_print_diagnostic(arena, "warning", bg_format(arena, "%s: %s", path, run.cut_off));
    BG_EACH(const char *, warning, run.warnings)
        bg_print_diagnostic(arena, "warning", *warning);
    return bg_emit("-", &text, err);
}

const bg_subcommand bg_import_command = {
    .name = "import",
    .operands = "FILE",
    .summary = "convert a harness's results to benchgate's JSON",
    .description =
        "Reads FILE, which may be Criterion's folder or - for standard input, and prints\n"
        "a run file: benchgate's JSON format for results. Log lines are skipped. If FILE\n"
        "was cut off, the results that are complete are printed, with a warning.\n\n"
        "These formats are detected: asv, bencher, benchgate, benchmark-ips,\n"
        "benchmarkdotnet, benchmarkjs, catch2, criterion, divan, gbench, go, gungraun,\n"
        "hyperfine, iai, jmh, julia, k6, libtest, llama-bench, mitata, nanobench, oha,\n"
        "pyperf, pytest-benchmark, tinybench and vitest. custom-smaller and\n"
        "custom-bigger look alike, so they need --format. The format text is only for\n"
        "suites, whose `figures` say what to look for.\n\n"
        "  go test -bench=. -count=10 | benchgate import - > run.json\n"
        "  benchgate import llama.json --to llama-simplified\n",
    .options = BG_TAKES(FORMAT) | BG_TAKES(TO),
    .fewest_operands = 1,
    .most_operands = 1,
    .run = import,
};
