/* Finds an installed library that was compiled from a source file that the change edits. */
#include <string.h>

#include "check/fairness/inspection.h"
#include "core/util/file.h"
#include "core/util/pattern.h"
#include "core/util/shell.h"

enum { LARGEST_SOURCE = 16 << 20, LARGEST_LIBRARY = 512 << 20 };

/* An archive names its members cost.o or cost.c.o, and a table of symbols names cost.c. */
static bool names_source(bg_arena *arena, bg_bytes library, const char *source)
{
    const char *name = bg_path_name(source), *extension = strrchr(name, '.') + 1;
    const char *at = library.data, *end = at + library.size;
    const char *member = bg_format(arena, "%s.o/", extension);
    size_t size = (size_t)(extension - name);
    while ((at = memmem(at, (size_t)(end - at), name, size))) {
        at += size;
        if (bg_after(at, "o/") || bg_after(at, member) || bg_equal(at, extension))
            return true;
    }
    return false;
}

/* C's symbol is the name itself. C++ writes List::size as 4List4size, within a longer symbol. */
static bool has_symbol(bg_arena *arena, bg_bytes library, const char *function, bool is_c)
{
    bg_text plain = {.arena = arena}, mangled = {.arena = arena};
    bg_text_add_list(&plain, (bg_strings){(const char *[]){"", function}, 2, 0});
    bg_strings parts = bg_capture_all(arena, function, "([^:]+)");
    BG_EACH(const char *, part, parts)
        bg_text_addf(&mangled, "%zu%s", strlen(*part), *part);
    return memmem(library.data, library.size, plain.data, plain.size) ||
           (!is_c && mangled.size &&
            memmem(library.data, library.size, mangled.data, mangled.size));
}

/*
 * A definition starts at the margin, and is no mere declaration. So do some macros, and the library
 * may be some versions behind, so a third of the functions will do.
 */
static bool has_functions_of(bg_arena *arena, bg_bytes library, const char *source)
{
    bg_bytes text;
    bg_error unreadable;
    if (bg_file_read(&text, arena, source, LARGEST_SOURCE, &unreadable) < 0)
        return false;
    bg_strings heads = bg_capture_all(arena, text.data, "^([A-Za-z_][^(;=]*)\\([^;]*(\\{|$)");
    size_t shared = 0, all = 0;
    BG_EACH(const char *, head, heads) {
        const char *function = bg_capture(arena, *head, "([A-Za-z0-9_:]+) *$");
        if (!function || bg_after(*head, "static ") || bg_equal(function, "main"))
            continue;
        all++;
        shared += has_symbol(arena, library, function, bg_ends_with(source, ".c"));
    }
    return shared && 3 * shared >= all;
}

static bool was_compiled(const bg_inspection *in, const bg_footprint *base, const char *source)
{
    const bg_use *built = bg_use_find(&in->arms->builds[BG_BASE].footprint.table, source);
    const bg_use *run = bg_use_find(&base->table, source);
    return (built && built->how & BG_READ) || (run && run->how & BG_READ);
}

/* Returns a changed source that the library was made from, or NULL. */
static const char *find_source(const bg_inspection *in, const bg_footprint *base, const char *path)
{
    bg_arena *scratch = bg_arena_child(in->arena);
    bg_bytes library = {0};
    bg_error unreadable;
    const char *found = NULL;
    BG_EACH(const char *, file, in->arms->changes.files) {
        const char *source = bg_path(scratch, bg_tree_of(in, BG_BASE), *file);
        const char *extension = strrchr(bg_path_name(*file), '.');
        /* A run shows whether it loads the shared library that the build makes. */
        if (found || !extension || !bg_is_among(extension, ".c .cc .cpp .cxx") ||
            bg_is_vendored_or_test(*file) ||
            (!bg_ends_with(path, ".a") && was_compiled(in, base, source)))
            continue;
        if (!library.data &&
            bg_file_read(&library, scratch, path, LARGEST_LIBRARY, &unreadable) < 0)
            break;
        if (names_source(scratch, library, source) && has_functions_of(scratch, library, source))
            found = *file;
    }
    bg_arena_free(scratch);
    return found;
}

/* Many projects have their own strlcpy.c or malloc.c, so the language's runtime is left out. */
static bool is_installed_library(const bg_inspection *in, const bg_use *use, bool is_of_build)
{
    const char *name = bg_path_name(use->path);
    return use->how & BG_READ && !(use->how & BG_WRITTEN) &&
           (bg_ends_with(name, ".a") || (!is_of_build && strstr(name, ".so"))) &&
           !bg_own_path(in, BG_BASE, use->path) &&
           !bg_matches(name, "^lib(c|m|gcc|stdc\\+\\+|c\\+\\+)[-._]");
}

const char *bg_find_installed_library(const bg_inspection *in, const bg_footprint *base)
{
    const bg_footprint *both[] = {base, &in->arms->builds[BG_BASE].footprint};
    for (size_t i = 0; i < BG_COUNT(both); i++) {
        BG_EACH(const bg_use, use, both[i]->table.uses) {
            const char *source = is_installed_library(in, use, both[i] != base)
                                     ? find_source(in, base, use->path)
                                     : NULL;
            if (!source)
                continue;
            const char *sentence =
                bg_format(in->arena,
                          "both versions link %s, an installed copy of %s, so the change to it may "
                          "not be measured; make the library in `build`, and link it by its path",
                          use->path, source);
            /* A build may link its own library into one program, and this one into another. */
            if (!was_compiled(in, base, bg_path(in->arena, bg_tree_of(in, BG_BASE), source)) ||
                !bg_find_difference(in, NULL, base))
                return sentence;
            bg_arms_warn(in->arms, in->session->arena, sentence);
        }
    }
    return NULL;
}
