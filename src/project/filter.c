#include "project/filter.h"

#include <string.h>

#include "core/model/picks.h"

static bool reaches(const char *glob, const char *name)
{
    size_t literal = strcspn(glob, "*?[\\"), size = strlen(name);
    if (literal > size)
        return strncmp(glob, name, size) == 0 && glob[size] == '/';
    return glob[literal] && strncmp(glob, name, literal) == 0;
}

bool bg_filter_picks(bg_strings globs, const char *suite, const char *name)
{
    BG_EACH(const char *, glob, globs)
        if (bg_glob_picks(*glob, suite, name))
            return true;
    return !globs.count;
}

bool bg_filter_reaches(bg_strings globs, const char *suite, const char *name)
{
    BG_EACH(const char *, glob, globs) {
        const char *rest = bg_after(*glob, suite);
        if (reaches(*glob, name) || (rest && *rest == '/' && reaches(rest + 1, name)))
            return true;
    }
    return bg_filter_picks(globs, suite, name);
}

const char *bg_filter_prefix(bg_arena *arena, bg_strings globs, const char *suite,
                             const char *benchmark)
{
    if (globs.count != 1)
        return "";
    const char *glob = globs.items[0];
    const char *own = bg_after(glob, bg_format(arena, "%s/", benchmark));
    const char *in_suite = bg_after(glob, bg_format(arena, "%s/%s/", suite, benchmark));
    /* Where the suite and the benchmark share a name, there are two ways to read the glob. */
    const char *rest = in_suite ? in_suite : own;
    if (!rest ||
        (bg_equal(suite, benchmark) && !in_suite && bg_filter_picks(globs, suite, benchmark)))
        return "";
    size_t literal = strcspn(rest, "*?[\\");
    return bg_format(arena, "%.*s%s", (int)literal, rest, rest[literal] ? "" : "/");
}
