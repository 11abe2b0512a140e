/* Checks `same_output`: a program that has stopped doing its work must not be called faster. */
#include <string.h>

#include "core/util/secrets.h"
#include "measure/state.h"

/* A message quotes this many bytes of each arm's line, so that it stays short. */
enum { MOST_QUOTED = 60 };

typedef struct {
    bg_bytes text; /* what all the stages printed, less the arm's own root and port */
    uint64_t excess;
} printout;

static void add_without(bg_text *out, bg_bytes text, const char *own, const char *variable)
{
    const char *end = text.data + text.size;
    for (const char *at; (at = memmem(text.data, (size_t)(end - text.data), own, strlen(own)));) {
        bg_text_add_bytes(out, text.data, (size_t)(at - text.data));
        bg_text_add(out, variable);
        text.data = at + strlen(own);
    }
    bg_text_add_bytes(out, text.data, (size_t)(end - text.data));
}

static void add_printed(bg_text *out, bg_arena *arena, const bg_runner *runner, bg_bytes printed)
{
    bg_text text = {.arena = arena};
    add_without(&text, printed, runner->root, "$BENCHGATE_ROOT");
    add_without(out, bg_text_bytes(&text), bg_format(arena, ":%u", runner->port.number),
                ":$BENCHGATE_PORT");
}

/* Captures what an arm prints in an untimed run. If that run fails, so does the arm. */
static int capture(printout *out, bg_sampled_arm *arm, bg_sampler *s, bg_arena *scratch,
                   bg_error *err)
{
    bg_text text = {.arena = scratch};
    bg_sample sample;
    *out = (printout){0};
    if (bg_runner_prepare(&sample, &arm->runner, scratch, err) < 0)
        return -1;
    bg_calls calls = bg_runner_calls(&arm->runner, scratch);
    for (size_t i = 0; i < calls.count && !sample.failure && calls.items[i].command.text; i++) {
        bg_job job = bg_runner_job(&arm->runner, scratch, &calls.items[i]);
        job.capture = job.digest_excess = true;
        if (bg_launch(&sample.process, scratch, &job, 1, err) < 0)
            return -1;
        if (sample.process.failure)
            bg_sample_fail(&sample, scratch, &calls.items[i], sample.process.failure);
        add_printed(&text, scratch, &arm->runner, sample.process.captured);
        out->excess += sample.process.excess;
    }
    out->text = bg_text_bytes(&text);
    arm->failure = bg_copy(s->arena, sample.failure);
    arm->output = bg_copy(s->arena, sample.output);
    return 0;
}

static bool are_equal(printout a, printout b)
{
    return a.excess == b.excess && a.text.size == b.text.size &&
           memcmp(a.text.data, b.text.data, a.text.size) == 0;
}

static const char *quote(bg_arena *arena, bg_bytes text, size_t from)
{
    size_t size = strcspn(text.data + from, "\n");
    if (from == text.size)
        return "nothing more";
    return bg_format(arena, "`%.*s%s`", (int)(size < MOST_QUOTED ? size : MOST_QUOTED),
                     text.data + from, size > MOST_QUOTED ? "..." : "");
}

/* Masks secrets in text. Binary output is never quoted, so it is left as it is. */
static bg_bytes masked(bg_arena *arena, bg_bytes output)
{
    const char *text = bg_mask(arena, output.data);
    return memchr(output.data, 0, output.size) ? output : (bg_bytes){text, strlen(text)};
}

static const char *describe_difference(bg_arena *arena, bg_bytes head, bg_bytes base)
{
    size_t at = 0, line = 1, line_start = 0;
    for (; at < head.size && at < base.size && head.data[at] == base.data[at]; at++) {
        line += head.data[at] == '\n';
        line_start = head.data[at] == '\n' ? at + 1 : line_start;
    }
    if (at == head.size && at == base.size)
        return "the difference is in a secret, or past the first 64 MiB";
    if (memchr(head.data, 0, head.size) || memchr(base.data, 0, base.size))
        return bg_format(arena, "from byte %zu on, of %zu in head and %zu in the base", at + 1,
                         head.size, base.size);
    size_t from = at - line_start > MOST_QUOTED / 2 ? at - MOST_QUOTED / 2 : line_start;
    return bg_format(arena, "in line %zu head has %s, and the base %s", line,
                     quote(arena, head, from), quote(arena, base, from));
}

static int compare(bg_sampler *s, bg_arena *scratch, bg_error *err)
{
    bg_sampled_arm *head = &s->arms[BG_HEAD], *base = &s->arms[BG_BASE];
    printout ours, theirs, again;
    if (capture(&ours, head, s, scratch, err) < 0 || capture(&theirs, base, s, scratch, err) < 0 ||
        (base->failure && capture(&theirs, base, s, scratch, err) < 0))
        return -1;
    if (head->failure || base->failure || are_equal(ours, theirs))
        return 0;
    if (capture(&again, base, s, scratch, err) < 0)
        return -1;
    if (!base->failure && !are_equal(theirs, again))
        s->out.output_varies = true;
    else if (!base->failure)
        head->failure = bg_format(
            s->arena, "it does not print what the base prints, as `same_output` asks: %s",
            describe_difference(scratch, masked(scratch, ours.text), masked(scratch, theirs.text)));
    return 0;
}

int bg_compare_output(bg_sampler *s, bg_error *err)
{
    const bg_sampled_arm *head = &s->arms[BG_HEAD], *base = &s->arms[BG_BASE];
    if (!head->runner.benchmark->same_output || head->failure || !base->runner.launcher ||
        base->failure)
        return 0;
    bg_arena *scratch = bg_arena_child(s->arena);
    int status = compare(s, scratch, err);
    bg_arena_free(scratch);
    return status;
}
