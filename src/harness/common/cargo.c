#include "harness/common/cargo.h"

#include <string.h>

#include "core/util/file.h"

/* Finds the places of "cargo" and "bench" in, say, `nice cargo +nightly --offline bench`. */
static bool find_cargo_bench(size_t *cargo, size_t *bench, bg_strings words)
{
    *cargo = 0;
    while (*cargo < words.count && !bg_equal(bg_path_name(words.items[*cargo]), "cargo"))
        ++*cargo;
    *bench = *cargo + 1;
    while (*bench < words.count && (*words.items[*bench] == '+' || *words.items[*bench] == '-'))
        *bench += bg_is_among(words.items[*bench], "--config --color -C -Z") ? 2 : 1;
    return *bench < words.count && bg_equal(words.items[*bench], "bench");
}

/*
 * Gives cargo a runner that only records each program. A user's own runner is never bypassed,
 * unless it has this very key: one for the target's name wins, and cargo refuses two `cfg` keys.
 */
static int ask_cargo(bg_arm_harness *harness, const bg_driver_request *request, bg_call call,
                     size_t cargo, size_t bench, bg_error *err)
{
    bg_arena *arena = request->arena;
    const char *script;
    if (bg_capture_script(&script, request, false, err) < 0)
        return -1;
    const char *runner =
        bg_format(arena, "target.'cfg(not(benchgate))'.runner=['sh', '%s']", script);
    call = bg_call_inserting(arena, call, bench + 1, "--config", runner);
    if (bg_capture_programs(harness, request, call, cargo, err) < 0)
        return -1;
    if (!harness->programs.count)
        harness->obstacle = "`cargo bench` did not hand over its programs; use cargo 1.63 or "
                            "later, and put any `runner` of your own before `cargo` instead";
    return 0;
}

static bg_rust_harness harness_of(const bg_driver_request *request, const bg_call *call,
                                  const char *word)
{
    return bg_program_mentions(request, call, word, "is a Criterion.rs benchmark")
               ? BG_RUST_CRITERION
           : bg_program_mentions(request, call, word, "RUST_TEST_THREADS") ? BG_RUST_LIBTEST
                                                                           : BG_RUST_OTHER;
}

/* Looks for the harness among the call's words from `first` to before `end`. */
static bg_rust_program identify(const bg_driver_request *request, bg_call call, size_t first,
                                size_t end)
{
    bg_rust_harness harness = BG_RUST_OTHER;
    for (call.first_argument = first; harness == BG_RUST_OTHER && call.first_argument < end;)
        harness = harness_of(request, &call, call.command.argv.items[call.first_argument++]);
    return (bg_rust_program){{.call = call}, harness};
}

/* Drops the hash, which differs between arms: ".../micro-3f0c" gives "micro". */
static const char *target_name(bg_arena *arena, const char *path)
{
    const char *name = bg_path_name(path);
    return bg_copy_bytes(arena, name, strcspn(name, "-"));
}

int bg_find_rust_programs(bg_rust_programs *out, bg_arm_harness *harness,
                          const bg_driver_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    *out = (bg_rust_programs){0};
    bg_call call;
    if (bg_plain_call(&call, harness, request, err) < 0)
        return -1;
    if (harness->obstacle)
        return 0;

    size_t cargo, bench;
    if (!find_cargo_bench(&cargo, &bench, call.command.argv)) {
        BG_PUSH(arena, out, identify(request, call, 0, call.command.argv.count));
        if (out->items->harness == BG_RUST_OTHER)
            harness->obstacle = "`run` is neither `cargo bench` nor a program that it built with "
                                "Criterion or #[bench]; make it one of those";
        return 0;
    }
    if (ask_cargo(harness, request, call, cargo, bench, err) < 0)
        return -1;
    const char *root = bg_path_resolve(arena, request->runner->root);
    BG_EACH(const bg_program, each, harness->programs) {
        const bg_call *captured = &each->call;
        bg_rust_program program = identify(request, *captured, cargo, cargo + 1);
        const char *target = target_name(arena, captured->command.argv.items[cargo]);
        const char *package = bg_path_within(bg_path_resolve(arena, captured->folder), root);
        program.program.source = bg_path(arena, package, target);
        /* Cargo's configuration files can set the program's environment. */
        for (const char *folder = captured->folder; strlen(folder) > 1;
             folder = bg_path_folder(arena, folder)) {
            BG_PUSH(arena, &program.program.inputs, bg_path(arena, folder, ".cargo/config.toml"));
            BG_PUSH(arena, &program.program.inputs, bg_path(arena, folder, ".cargo/config"));
        }
        BG_PUSH(arena, out, program);
        /* An unknown program may print results too, and they must not be lost. */
        if (program.harness == BG_RUST_OTHER)
            harness->obstacle = bg_format(
                arena,
                "`cargo bench` runs %s, which takes neither Criterion's nor libtest's arguments; "
                "pick the other targets with --bench",
                target);
    }
    harness->programs.count = 0;
    return 0;
}
