/* Notes on a result that the change edits the benchmark itself, and so perhaps its work. */
#include <string.h>

#include "check/fairness/inspection.h"
#include "core/util/file.h"

/* A larger file is hardly source code, and a shorter name would match by chance. */
enum { LARGEST_SOURCE = 1 << 20, SHORTEST_NAME = 4 };

static bool is_for_benchmarks(const char *path)
{
    return strcasestr(path, "bench") || bg_equal(bg_path_name(path), "conftest.py");
}

static bool was_used(const bg_inspection *in, const bg_footprint *footprint, const char *path)
{
    const bg_use *use =
        bg_use_find(&footprint->table, bg_path(in->arena, bg_tree_of(in, BG_HEAD), path));
    /* Python does not open a source whose bytecode is fresh, but only looks it up. */
    return use && (use->how & BG_READ || bg_ends_with(path, ".py"));
}

bg_own_sources bg_find_own_sources(const bg_inspection *in, const bg_footprint *head)
{
    bg_arena *arena = in->session->arena;
    const bg_build *builds = in->arms->builds;
    bg_own_sources found = {0};
    BG_EACH(const char *, file, in->arms->changes.files) {
        if (!(is_for_benchmarks(*file) || strcasestr(*file, "test") || strstr(*file, "perf")) ||
            !bg_inventory_find(&builds[BG_BASE].slot.inventory, *file))
            continue;
        bg_own_source source = {*file, {"", 0}, !was_used(in, head, *file)};
        bg_error unreadable; /* An unreadable file defines no row. */
        if (source.is_only_built && !was_used(in, &builds[BG_HEAD].footprint, *file))
            continue;
        bg_file_read(&source.text, arena, bg_path(in->arena, bg_tree_of(in, BG_HEAD), *file),
                     LARGEST_SOURCE, &unreadable);
        BG_PUSH(arena, &found, source);
    }
    return found;
}

/* The longest word in a row's name is likely that of its function. */
static bool defines(bg_arena *arena, const bg_own_source *source, const char *row)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *longest = row;
    for (const char *at = row; *at; at++)
        longest = strspn(at, letters) > strspn(longest, letters) ? at : longest;
    size_t size = strspn(longest, letters);
    return strstr(row, bg_path_name(source->path)) ||
           (size >= SHORTEST_NAME &&
            strstr(source->text.data, bg_copy_bytes(arena, longest, size)));
}

static const char *row_of(const bg_result *result, const bg_benchmark *benchmark)
{
    const char *row = benchmark->harness ? bg_after(result->name, benchmark->name) : NULL;
    return row ? row : "";
}

void bg_note_own_sources(bg_results results, bg_arena *arena, const bg_benchmark *benchmark,
                         bg_own_sources sources)
{
    BG_EACH(const bg_own_source, source, sources) {
        /* A file that defines no row may be a helper, or the data, of all the rows. */
        bool is_common = is_for_benchmarks(source->path)
                             ? !source->is_only_built || !benchmark->harness
                             : !source->is_only_built && !benchmark->harness;
        BG_EACH(const bg_result, result, results)
            is_common = is_common && !defines(arena, source, row_of(result, benchmark));
        const char *note = bg_format(arena,
                                     "this change edits %s, the benchmark's own source, so head "
                                     "and the base may not do the same work",
                                     source->path);
        BG_EACH(bg_result, result, results)
            if (bg_result_was_compared(result) && !result->stage_of &&
                (is_common || defines(arena, source, row_of(result, benchmark))))
                BG_PUSH(arena, &result->notes, note);
    }
}
