/* Drives JMH. Each round is one fork of a benchmark, with all of its modes and parameters. */
#include <string.h>

#include "core/util/file.h"
#include "harness/common/arguments.h"
#include "harness/common/command.h"

static const char VALUED[] =
    "-i -bs -r -wi -wbs -w -to -t -bm -si -gc -foe -v -f -wf -o -rff -prof "
    "-tg -jvm -jvmArgs -jvmArgsAppend -jvmArgsPrepend -tu -opi -rf -wm -e "
    "-p -wmb";

/* Returns the index of -jar or of JMH's main class, or else the number of words. */
static size_t find_main(bg_strings words)
{
    size_t at = 0;
    while (at < words.count && !bg_is_among(words.items[at], "-jar org.openjdk.jmh.Main"))
        at++;
    return at;
}

static int open_harness(bg_arm_harness *out, const bg_driver_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0)
        return -1;
    size_t main = find_main(call.command.argv);
    if (!out->obstacle &&
        (main + 2 >= call.command.argv.count || !bg_flag_value(call.command.argv, "-rf")))
        out->obstacle =
            "`run` is not seen to start JMH itself; build a jar in `build`, and make it "
            "`java -jar benchmarks.jar -rf json`; else pass -foe true, without which JMH "
            "leaves out a benchmark that throws";
    const char *warming = bg_flag_value(call.command.argv, "-wm");
    if (!out->obstacle && warming && strcasestr(warming, "BULK"))
        out->obstacle = "-wm has its benchmarks warm up together; name them with -wmb instead";
    if (out->obstacle)
        return 0;

    /* JMH keeps a lock among the temporary files, which would let only one arm run. */
    call = bg_call_inserting(arena, call, main,
                             bg_format(arena, "-Djava.io.tmpdir=%s", request->folder), NULL);
    call.first_argument = main + 2 + bg_equal(call.command.argv.items[main + 1], "-jar");
    bg_arguments own = bg_take_arguments(arena, &call, call.first_argument, VALUED);
    own = bg_arguments_without(arena, own, "-f -wf -foe -rf -rff -o -v");
    /* A benchmark runs if any of the user's patterns has it, so narrowing is done by exclusion. */
    size_t size = strcspn(request->prefix, "/,");
    const char *wanted = bg_regex_quote(arena, bg_copy_bytes(arena, request->prefix, size));
    if (size)
        BG_PUSH(arena, &own,
                (bg_argument){
                    "-e", bg_format(arena, "^(?!%s%s)", wanted, request->prefix[size] ? "$" : "")});
    call.output = bg_path(arena, request->folder, "results.json");
    call.owns_output = true;
    /* Without -foe, a benchmark that throws is left out in silence. */
    call = bg_call_with(arena, bg_call_with_arguments(arena, call, own), "-f", "1", "-wf", "0",
                        "-foe", "true", "-rf", "json", "-rff", call.output, NULL);
    BG_PUSH(arena, &out->programs, (bg_program){.call = call});
    return 0;
}

static const char *selector(bg_arena *arena, const bg_measurement *result)
{
    return bg_copy_bytes(arena, result->name, strcspn(result->name, "/"));
}

static bg_call call(const bg_arm_harness *harness, bg_arena *arena, bg_call program, bg_order order)
{
    (void)harness;
    bg_arguments own = bg_take_arguments(arena, &program, program.first_argument, VALUED);
    if (order.rows.count)
        bg_replace_arguments(arena, &own, BG_NO_FLAG, BG_NO_FLAG,
                             bg_format(arena, "^%s$", bg_regex_of(arena, order.rows)));
    if (order.length == BG_BRIEFLY) {
        own = bg_arguments_without(arena, own, "-wi -i -r");
        return bg_call_with(arena, bg_call_with_arguments(arena, program, own), "-wi", "0", "-i",
                            "1", "-r", "1ms", NULL);
    }
    /* JMH warms up for five iterations by default, so this gives the JIT compiler a second. */
    bg_add_default(arena, &own, "-w", bg_format(arena, "%dms", 2 * BG_USUAL_MS));
    bg_add_default(arena, &own, "-r", bg_format(arena, "%dms", BG_USUAL_MS));
    return bg_call_with_arguments(arena, program, own);
}

const bg_driver bg_jmh_driver = {.open = open_harness, .selector = selector, .call = call};
