#include "commands/init/speeds.h"

#include <ctype.h>
#include <string.h>

#include "core/parse/lines.h"
#include "core/util/pattern.h"
#include "core/util/secrets.h"
#include "core/util/units.h"
#include "harness/common/metrics.h"

#define UNIT "(([kKMG] )?[[:alpha:]\u00b5\u03bc]+( */ *| per )?[[:alpha:]]*)"

/* The patterns below are for words in lower case, with hyphens between them. */
/* A spread or an extreme is too noisy to gate, and a fall in mishaps is no slowdown. */
#define ASIDE                                                                             \
    "(max(imum)?|worst|(std-?)?dev(iation)?|stdev|std|sd|err(ors?)?|p9[0-9]*|percentile|" \
    "dropped|failed|lost|retries|timeouts)"
#define ASIDE_ALONE "^((latency|time)-)?" ASIDE "(-(latency|time|[nmu]?s))*$"
/* With these words, a plain time is a setting, or that of a whole run or of its tool. */
#define NO_RESULT \
    "(^|-)(finished|passed|done|total|elapsed|real|ran|built|for|timeout|warm-?up|set-?up)(-|$)"
#define SUMMARY "^(fastest|slowest)(-|$)"

enum { LONGEST_LINE = 300 };

static bool has_words(bg_arena *arena, const char *text, const char *pattern)
{
    return bg_matches(bg_slug(arena, text, LONGEST_LINE), pattern);
}

static bg_speed_kind speed_of(const char *unit)
{
    bg_unit_kind kind = bg_unit_kind_of(unit);
    double nanoseconds = bg_parts_of_unit(unit).nanoseconds;
    if (kind == BG_UNIT_RATE)
        return BG_RATE;
    if (kind != BG_UNIT_TIME && !bg_after(unit, "cycles/"))
        return BG_NO_SPEED;
    if (strchr(unit, '/') || nanoseconds < BG_MILLISECOND)
        return BG_OPERATION_TIME;
    return nanoseconds <= BG_SECOND ? BG_PLAIN_TIME : BG_NO_SPEED;
}

/* Spells "M ops per sec" as "Mops/sec". Returns "" for anything but a speed's unit. */
static const char *as_unit(bg_arena *arena, const char *words)
{
    const char *unit = bg_replace(arena, bg_replace(arena, words, " per ", "/"), " ", "");
    return speed_of(unit) ? unit : "";
}

/* Returns the last unit in a label, such as "Requests/sec:", "ops_per_sec" or "time (ms)". */
static const char *unit_in(bg_arena *arena, const char *label)
{
    label = bg_replace(arena, bg_replace(arena, label, "_", " "), "-per-", "/");
    label = bg_replace(arena, label, "PerS", "/s");
    /* Seconds alone may be the end of a rate, as in "mb_s" or "frames each second". */
    bool is_time = has_words(arena, label, "time|latency|duration") || strpbrk(label, "([");
    const char *found = "";
    bg_strings words = bg_capture_all(arena, label, UNIT);
    BG_EACH(const char *, word, words) {
        const char *unit = as_unit(arena, *word);
        if (*unit && (is_time || bg_unit_scale(unit, BG_DURATION) != BG_SECOND))
            found = unit;
    }
    return found;
}

static bg_strings cells_of(bg_arena *arena, const char *text, bool is_csv)
{
    if (is_csv)
        return bg_split(arena, text, ',');
    text = bg_replace(arena, bg_replace(arena, text, "\u2502", "|"), "  ", "|");
    return bg_capture_all(arena, text, "([^|\t ][^|\t]*)");
}

/* Cells are counted from the right, since a heading often leaves the first one empty. */
static const char *unit_above(bg_arena *arena, const char *heading, const char *at, bool is_csv)
{
    bg_strings titles = cells_of(arena, heading, is_csv), rest = cells_of(arena, at, is_csv);
    if (rest.count > titles.count || !bg_matches(rest.items[0], "^[0-9.,e+-]+ ?$"))
        return "";
    const char *title = titles.items[titles.count - rest.count];
    return has_words(arena, title, "(^|-)" ASIDE "(-|$)") ? "" : unit_in(arena, title);
}

/* `label` is the text since the last number. Before the first it is a name, such as max_element. */
static bg_printed_number read_number(bg_arena *arena, const bg_speed_line *line, const char *at,
                                     const char *label, const char *heading)
{
    const char *digits = bg_capture(arena, at,
                                    line->is_csv ? "^([0-9]+(\\.[0-9]+)?(e[-+]?[0-9]+)?)"
                                                 : "^([0-9]+([.,][0-9]+)*(e[-+]?[0-9]+)?)");
    bg_printed_number found = {at, at + strlen(digits), .unit = ""};
    const char *after = found.end + strspn(found.end, " ");
    const char *words = bg_capture(arena, after, "^" UNIT);
    found.unit_end = found.end;
    if (words && *(found.unit = as_unit(arena, words)))
        found.unit_end = after + strlen(words);
    else if (!(words && after - found.end < 2) && *after != '%' &&
             !*(found.unit = unit_in(arena, label)))
        found.unit = unit_above(arena, heading, at, line->is_csv);

    if (*found.unit && !bg_matches(label, "(\u00b1|\u03c3|\\+/?-) *$") &&
        !has_words(arena, label, line->numbers.count ? "(^|-)" ASIDE "(-|$)" : ASIDE_ALONE))
        found.speed = speed_of(found.unit);
    return found;
}

/* A digit within a word is part of a name, as in sha256, but not in a factor such as x3.17. */
static bool starts_number(const char *text, const char *at)
{
    if (!isdigit((unsigned char)*at))
        return false;
    return at == text || strchr(" \t([:=|,>~", at[-1]) ||
           (at[-1] == 'x' && at[strspn(at, "0123456789")] == '.');
}

/* A line that gives one speed in two ways keeps only the better of them. */
static bg_speed_line read_line(bg_arena *arena, const char *text, const char *heading,
                               bg_speed_kind least)
{
    size_t fields = bg_split(arena, heading, ',').count;
    bg_speed_line line = {.text = text,
                          .is_csv = fields > 1 && fields == bg_split(arena, text, ',').count &&
                                    !strstr(heading, ", ")};
    bg_speed_kind best = has_words(arena, text, NO_RESULT) ? BG_RATE : least;
    for (const char *at = text, *since = text; *at; at++) {
        if (!starts_number(text, at))
            continue;
        const char *label = bg_copy_bytes(arena, since, (size_t)(at - since));
        bg_printed_number next = read_number(arena, &line, at, label, heading);
        BG_PUSH(arena, &line.numbers, next);
        best = next.speed > best ? next.speed : best;
        at = (since = next.unit_end) - 1;
    }
    const char *metric = NULL;
    BG_EACH(bg_printed_number, each, line.numbers) {
        const char *own = bg_metric_by_unit_alone(each->unit).kind.name;
        metric = !metric && each->speed == best ? own : metric;
        each->speed = each->speed == best && bg_equal(own, metric) ? best : BG_NO_SPEED;
        line.speeds += each->speed != BG_NO_SPEED;
    }
    return line.speeds && !has_words(arena, text, SUMMARY) ? line : (bg_speed_line){0};
}

static bool is_unique(bg_strings lines, size_t own)
{
    for (size_t i = 0; i < lines.count; i++)
        if (i != own && bg_equal(lines.items[i], lines.items[own]))
            return false;
    return true;
}

bg_speed_lines bg_find_speeds(bg_arena *arena, const char *printed, bg_speed_kind least)
{
    enum { MOST_READ = 5000 }; /* A benchmark that prints more has its summary at the end. */
    bg_speed_lines found = {0};
    const char *heading = "", *title = NULL, *warning;
    bg_strings all = bg_split(arena, printed, '\n');
    if (all.count > MOST_READ)
        all = (bg_strings){all.items + all.count - MOST_READ, MOST_READ, 0};
    for (size_t i = 0; i < all.count && found.count <= BG_MOST_SPEED_LINES; i++) {
        bg_bytes text = {all.items[i], strlen(all.items[i])};
        /* Cleaning takes out colours, and turns each carriage return into a newline. */
        if (!text.size || bg_clean_text(&text, &warning, arena, &(bg_error){0}) < 0)
            continue;
        /* Of a line that is redrawn, only the last speeds count. */
        bg_strings drawings = bg_split(arena, bg_mask(arena, text.data), '\n');
        bg_speed_line last = {0};
        for (size_t j = drawings.count; j-- > 0 && !last.text;)
            if (strlen(drawings.items[j]) <= LONGEST_LINE)
                last = read_line(arena, drawings.items[j], heading, least);
        last.title = title;
        const char *first = drawings.items[0];
        if (last.text)
            BG_PUSH(arena, &found, last);
        else if (strlen(first) <= LONGEST_LINE && bg_matches(first, "[[:alpha:]]")) {
            heading =
                cells_of(arena, first, false).count > 1 || strchr(first, ',') ? first : heading;
            title = is_unique(all, i) ? bg_trim(bg_copy(arena, first)) : title;
        }
    }
    return found;
}
