/*
 * A figure's pattern is its own line, with a wildcard for each number. A number stays as it is only
 * where it tells the line from others, as a size does in a table.
 */
#include "commands/init/figures.h"

#include <ctype.h>
#include <string.h>

#include "commands/init/speeds.h"
#include "core/util/map.h"
#include "core/util/pattern.h"
#include "core/util/secrets.h"
#include "harness/common/command.h"
#include "harness/common/reader.h"

#define MASKED "\\*\\*\\*"
/* Such a count differs from run to run only if the command works for a fixed time. */
#define COUNT_WORD \
    "([Ii]ter(ation)?s|[Oo]p(eration)?s|[Ll]oops|[Rr]ounds|[Ss]core|[Cc]ycles|[/_]s(ec)?)"
#define COUNT "([0-9][0-9.,]* *" COUNT_WORD "\\>|" COUNT_WORD "\\>[ :=)\"]+[0-9][0-9.,]*)"

typedef bg_speed_line line;
typedef bg_printed_number number;

/* Padding varies with the width of a number, so only the space between two words is required. */
static void add_literal(bg_text *out, const line *from, const char *start, const char *end)
{
    const char *blank = strchr(from->text, '\t') ? "[[:blank:]]" : " ";
    while (start < end) {
        size_t gap = strspn(start, " \t"), word = gap ? 0 : strcspn(start, " \t");
        word = word < (size_t)(end - start) ? word : (size_t)(end - start);
        if (gap) {
            bool is_needed =
                isalnum((unsigned char)start[-1]) && isdigit((unsigned char)start[gap]);
            bg_text_addf(out, "%s%c", blank, is_needed ? '+' : '*');
        }
        const char *quoted = bg_regex_quote(out->arena, bg_copy_bytes(out->arena, start, word));
        bg_text_add(out, bg_replace(out->arena, quoted, MASKED, ".*"));
        start += gap + word;
        if (word && start == end && isdigit((unsigned char)*end))
            bg_text_addf(out, "%s*", blank);
    }
}

/* Returns a rate's unit without its factor: "ops/s" for "Kops/s". */
static const char *unit_of(const number *each)
{
    bool has_factor =
        each->unit_end != each->end && bg_matches(each->unit, "^[kKMG](op|it|req|msg)[a-z]*/");
    return each->unit + has_factor;
}

/* Many programs fit a unit's prefix to the figure, so a prefix is a wildcard too. */
static void add_number(bg_text *out, const line *from, const number *each, bool is_wanted)
{
    const char *unit = bg_copy_bytes(out->arena, each->end, (size_t)(each->unit_end - each->end));
    const char *slash = strchr(unit, '/'), *prefixed = NULL;
    if (bg_matches(unit, "^ *(([nmu]|\u00b5|\u03bc)?s(/op)?|[kKMGT]i?B/s)$"))
        prefixed = bg_format(out->arena, " *[^ 0-9s]*%s", slash ? slash - 1 : "s");
    else if (slash && unit_of(each) != each->unit)
        prefixed = bg_format(out->arena, " *[kKMG]? *%s", unit_of(each));
    bg_text_addf(out, is_wanted ? "(%s%s)" : "%s%s", from->is_csv ? "[0-9.e+-]+" : "[0-9.,e+-]+",
                 prefixed ? prefixed : "");
    if (!prefixed)
        add_literal(out, from, each->end, each->unit_end);
}

static const char *words_in(bg_arena *arena, const char *start, const char *end)
{
    const char *text = bg_copy_bytes(arena, start, (size_t)(end - start));
    return bg_join(
        arena, bg_capture_all(arena, text, "([[:alnum:]_]([[:alnum:]_./=-]*[[:alnum:]_])?)"), " ");
}

/* Whatever comes before the first word is skipped, since it may be a spinner. */
static bg_figure figure_of(bg_arena *arena, const line *from, size_t kept, const number *wanted)
{
    bg_text match = {.arena = arena};
    const char *at = from->text, *name = "";
    /* In UTF-8, letters start with a byte from 0xc3 up, and symbols with 0xe2. */
    while (!isalnum((unsigned char)*at) &&
           ((unsigned char)*at < 0xc3 || (unsigned char)*at == 0xe2))
        at++;
    bg_text_add(&match, "^[^[:alnum:]]*");
    BG_EACH(const number, each, from->numbers) {
        bool is_kept = kept && !each->speed;
        if (!bg_matches(name, "[[:alpha:]]") || is_kept || (each == wanted && from->speeds > 1))
            name = bg_trim(bg_format(arena, "%s %s", name,
                                     words_in(arena, at, is_kept ? each->end : each->start)));
        add_literal(&match, from, at, is_kept ? each->unit_end : each->start);
        if (!is_kept)
            add_number(&match, from, each, each == wanted);
        kept -= is_kept;
        at = each->unit_end;
        if (each >= wanted && *name && !kept)
            return (bg_figure){name, match.data, .unit = unit_of(wanted)};
    }
    /* The name comes last, as in "120 ops/s parse". */
    add_literal(&match, from, at, at + strlen(at));
    bg_text_add(&match, "$");
    return (bg_figure){*name ? name : words_in(arena, at, at + strlen(at)), match.data,
                       .unit = unit_of(wanted)};
}

static const char *shape_of(bg_arena *arena, line from, size_t kept)
{
    const number *first = from.numbers.items;
    while (!first->speed)
        first++;
    size_t before = (size_t)(first - from.numbers.items);
    return figure_of(arena, &from, kept < before ? kept : before, first).match;
}

/* Returns how many numbers a line must keep to differ from each line that it can differ from. */
static size_t numbers_to_keep(const bg_strings *shapes, size_t count, size_t own)
{
    size_t needed = 0;
    for (size_t other = 0; other < count; other++) {
        size_t same = 0;
        while (same < shapes[own].count && same < shapes[other].count &&
               bg_equal(shapes[own].items[same], shapes[other].items[same]))
            same++;
        needed = same < shapes[own].count && same > needed ? same : needed;
    }
    return needed;
}

/* Lines that are alike are told apart by their titles. Under one title, the last of them counts. */
static bg_figures figures_of(bg_arena *arena, bg_speed_lines all)
{
    bg_strings *shapes = BG_NEW(arena, bg_strings, all.count + 1);
    for (size_t i = 0; i < all.count; i++)
        for (size_t kept = 0; !kept || !all.items[i].numbers.items[kept - 1].speed; kept++)
            BG_PUSH(arena, &shapes[i], shape_of(arena, all.items[i], kept));

    bg_figures figures = {0};
    bg_map taken = {0};
    for (size_t i = 0; i < all.count; i++) {
        const line *own = &all.items[i];
        bool needs_title = false;
        for (size_t j = 0; j < all.count; j++)
            needs_title |=
                all.items[j].title != own->title && bg_equal(shapes[i].items[shapes[i].count - 1],
                                                             shapes[j].items[shapes[j].count - 1]);
        BG_EACH(const number, value, own->numbers) {
            if (!value->speed)
                continue;
            bg_figure figure = figure_of(arena, own, numbers_to_keep(shapes, all.count, i), value);
            figure.after = needs_title ? own->title : NULL;
            const char *title = figure.after ? figure.after : "";
            const char *key = bg_format(arena, "%s\n%s", title, figure.match);
            if (bg_map_get(&taken, key, NULL))
                continue;
            const char *stem = bg_trim(bg_format(
                arena, "%s %s", words_in(arena, title, title + strlen(title)), figure.name));
            figure.name = stem = *stem ? stem : "speed";
            for (size_t n = 2; bg_map_get(&taken, figure.name, NULL); n++)
                figure.name = bg_format(arena, "%s-%zu", stem, n);
            bg_map_put(arena, &taken, figure.name, 0);
            bg_map_put(arena, &taken, key, 0);
            BG_PUSH(arena, &figures, figure);
        }
    }
    return figures;
}

bool bg_may_measure_itself(bg_arena *arena, const char *printed, bool any_time)
{
    return bg_find_speeds(arena, printed, any_time ? BG_PLAIN_TIME : BG_RATE).count ||
           bg_matches(printed, COUNT);
}

/* Returns the first of the texts that the other run did not print, or NULL. */
static const char *first_missing(bg_strings texts, const char *printed)
{
    BG_EACH(const char *, text, texts)
        if (!strstr(printed, *text))
            return *text;
    return NULL;
}

/*
 * A command that works for a fixed time may print only that time and a count. It shows by a count
 * that varies, or by other numbers that vary while the times do not.
 */
static const char *find_unread_count(bg_arena *arena, bg_speed_lines all, const char *printed,
                                     const char *earlier)
{
    bg_strings times = {0};
    BG_EACH(const line, each, all) {
        BG_EACH(const number, value, each->numbers) {
            if (value->speed > BG_PLAIN_TIME)
                return NULL;
            if (value->speed)
                BG_PUSH(
                    arena, &times,
                    bg_copy_bytes(arena, value->start, (size_t)(value->unit_end - value->start)));
        }
    }
    const char *count = first_missing(bg_capture_all(arena, earlier, COUNT), printed);
    if (count || !times.count || first_missing(times, earlier))
        return count;
    return first_missing(bg_capture_all(arena, earlier, "([^\r\n]{0,40}[0-9])"), printed);
}

static bool follows_locale(bg_arena *arena, const line *from)
{
    BG_EACH(const number, each, from->numbers)
        if (each->speed && bg_has_stray_separator(bg_copy_bytes(arena, each->start,
                                                                (size_t)(each->end - each->start))))
            return true;
    return bg_matches(from->text, "[0-9]( [0-9]{3}){2} ?([nmu]?s\\>|[[:alpha:]]+/)");
}

bg_figures bg_find_figures(const char **trouble, bg_arena *arena, const char *printed,
                           const char *earlier, bool any_time)
{
    bg_speed_lines all = bg_find_speeds(arena, printed, any_time ? BG_PLAIN_TIME : BG_RATE);
    const char *count =
        find_unread_count(arena, all, bg_mask(arena, printed), bg_mask(arena, earlier));
    *trouble =
        count
            ? bg_format(arena, "its \"%s\" differs from run to run, and is in no known unit", count)
            : NULL;
    if (all.count > BG_MOST_SPEED_LINES)
        *trouble = bg_format(arena, "it prints speeds on over %d lines", BG_MOST_SPEED_LINES);
    BG_EACH(const line, each, all)
        if (follows_locale(arena, each))
            *trouble = "it writes numbers as the locale does, which LC_ALL=C may stop";
    return *trouble ? (bg_figures){0} : figures_of(arena, all);
}
