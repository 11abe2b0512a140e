/* GitHub's workflow commands. Its runner reads them on both standard output and standard error. */
#include <string.h>

#include "core/util/unicode.h"
#include "output/render/profile.h"
#include "output/report/report.h"
#include "output/report/summary.h"

/* For each step, GitHub shows ten errors and ten warnings, and 4,096 characters of each. */
enum { MOST_PER_LEVEL = 10, LONGEST_MESSAGE = 4000, LONGEST_TITLE = 200 };

/* Each of `special` becomes %XX, as does '%'. */
static void write_encoded(bg_text *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '%' || strchr(special, *text))
            bg_text_addf(out, "%%%02X", (unsigned)*text);
        else
            bg_text_add_bytes(out, text, 1);
    }
}

typedef struct {
    const char *title;
    bg_strings lines;
    const char *file; /* the file to annotate, or NULL */
    size_t line;
} annotation;

typedef struct {
    bg_text *out;
    bg_arena *arena;
    const char *name;
    size_t total, written;
} level;

static void write_annotation(level *to, annotation note)
{
    bg_text_addf(to->out, "::%s ", to->name);
    if (note.file) {
        bg_text_add(to->out, "file=");
        write_encoded(to->out, bg_printable(to->arena, note.file), ":,");
        bg_text_add(to->out, ",");
    }
    if (note.file && note.line)
        bg_text_addf(to->out, "line=%zu,", note.line);
    bg_text_add(to->out, "title=");
    write_encoded(to->out, bg_clip(to->arena, bg_printable(to->arena, note.title), LONGEST_TITLE),
                  ":,");
    bg_text_add(to->out, "::");

    BG_EACH(const char *, line, note.lines)
        *line = bg_printable(to->arena, *line);
    const char *message = bg_join(to->arena, note.lines, "\n");
    write_encoded(to->out, bg_clip(to->arena, message, LONGEST_MESSAGE), "\n");
    bg_text_add(to->out, "\n");
    to->written++;
}

/* If there are more annotations than GitHub shows, the last one is kept to count the rest. */
static bool has_room(const level *to)
{
    return to->total <= MOST_PER_LEVEL || to->written < MOST_PER_LEVEL - 1;
}

static void write_text(level *to, const char *text)
{
    write_annotation(to,
                     (annotation){.title = "benchgate", .lines = bg_text_lines(to->arena, text)});
}

/* Makes one annotation for a whole fold: the rows that it shows, its line, and their notes. */
static annotation annotate_fold(bg_arena *arena, const bg_report *report, const bg_group *first)
{
    const bg_fold *fold = first->fold;
    bg_strings lines = {0}, notes = {0};
    for (const bg_group *group = first; group < first + fold->shown; group++) {
        BG_EACH(const bg_result, result, *group) {
            if (result->verdict != fold->verdict)
                continue;
            BG_PUSH(arena, &lines,
                    bg_format(arena, "%s %s", bg_result_title(arena, report, result),
                              bg_result_line(arena, result)));
            BG_EACH(const char *, note, result->notes)
                bg_strings_add_once(arena, &notes, *note);
        }
    }
    BG_PUSH(arena, &lines, fold->text);
    BG_EACH(const char *, note, notes)
        BG_PUSH(arena, &lines, bg_format(arena, "note: %s", *note));
    const char *title = bg_format(arena, "%zu results: %s", fold->shown + fold->hidden,
                                  bg_verdict_name(fold->verdict));
    return (annotation){title, lines, first->items->file, first->items->line};
}

static annotation annotate_result(bg_arena *arena, const bg_report *report, const bg_result *result)
{
    const char *title = bg_format(arena, "%s: %s", bg_result_title(arena, report, result),
                                  bg_verdict_name(result->verdict));
    const bg_profile_function *function = bg_function_to_annotate(result);
    return (annotation){title, bg_result_details(arena, report, result),
                        function ? function->file : result->file,
                        function ? function->line : result->line};
}

/* Annotates `texts`, then the results and folds that rank from `first` to `last`. */
static void write_level(level to, const bg_summary *summary, bg_strings texts, bg_rank first,
                        bg_rank last)
{
    const bg_report *report = summary->report;
    BG_LIST(const bg_result *) results = {0};
    BG_LIST(const bg_group *) folds = {0};
    for (bg_rank rank = first; rank <= last; rank++) {
        BG_EACH(const bg_group, group, summary->groups) {
            BG_EACH(const bg_result, result, *group)
                if (!group->fold && bg_result_rank(report, result) == rank)
                    BG_PUSH(to.arena, &results, result);
            if (group->fold && group->rank == rank &&
                bg_group_starts_hiding(&summary->groups, group))
                BG_PUSH(to.arena, &folds, group - group->fold->shown);
        }
    }
    to.total = texts.count + results.count + folds.count;

    for (size_t i = 0; i < texts.count && has_room(&to); i++)
        write_text(&to, texts.items[i]);
    for (size_t i = 0; i < results.count && has_room(&to); i++)
        write_annotation(&to, annotate_result(to.arena, report, results.items[i]));
    for (size_t i = 0; i < folds.count && has_room(&to); i++)
        write_annotation(&to, annotate_fold(to.arena, report, folds.items[i]));
    if (to.written < to.total)
        write_text(&to,
                   bg_format(to.arena, "%zu more are in the step's log", to.total - to.written));
}

void bg_write_annotations(bg_text *out, const bg_report *report)
{
    bg_arena *scratch = bg_arena_child(out->arena);
    bg_summary summary = bg_summary_of(scratch, report);
    bg_facts failures = bg_report_failures(scratch, report);
    bg_strings errors = {0}, warnings = {0};
    BG_EACH(const bg_fact, failure, failures)
        BG_PUSH(scratch, &errors, failure->text);
    const char *undecided = bg_describe_undecided(scratch, report);
    if (undecided)
        BG_PUSH(scratch, &warnings, bg_format(scratch, "undecided: %s", undecided));
    BG_EACH(const char *, warning, report->warnings)
        if (!report->strict)
            BG_PUSH(scratch, &warnings, *warning);

    write_level((level){.out = out, .arena = scratch, .name = "error"}, &summary, errors,
                BG_RANK_ERROR, BG_RANK_BLOCKS);
    write_level((level){.out = out, .arena = scratch, .name = "warning"}, &summary, warnings,
                BG_RANK_WARNS, BG_RANK_WARNS);
    bg_arena_free(scratch);
}
