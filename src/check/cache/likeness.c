#include "check/cache/likeness.h"

#include <string.h>

#include "core/util/file.h"
#include "os/files.h"
#include "os/programs.h"

/* Both files are read into memory. Larger ones count as different. */
enum { LARGEST = 1 << 30 };

/* A link's target stands for its content. */
static bg_bytes content_of(bg_arena *arena, const char *path)
{
    const char *target = bg_link_target(arena, path);
    bg_bytes content = {target, strlen(target)};
    bg_error unreadable;
    return *target || bg_file_read(&content, arena, path, LARGEST, &unreadable) == 0
               ? content
               : (bg_bytes){0};
}

static bool is_text(bg_bytes content)
{
    return content.data && strlen(content.data) == content.size;
}

bool bg_are_same_product(bg_arena *arena, const char *path, const char *one_tree,
                         const char *other_tree)
{
    bg_arena *scratch = bg_arena_child(arena);
    const char *one_path = bg_path(scratch, one_tree, path);
    const char *other_path = bg_path(scratch, other_tree, path);
    bg_bytes one = content_of(scratch, one_path), other = content_of(scratch, other_path);
    struct stat a, b;
    bool same = lstat(one_path, &a) == 0 && lstat(other_path, &b) == 0 &&
                !((a.st_mode ^ b.st_mode) & (S_IFMT | S_IXUSR));
    if (is_text(one) && is_text(other))
        same = same && bg_equal(one.data, bg_replace(scratch, other.data, other_tree, one_tree));
    else
        same = same && bg_are_same_program(one, other);
    bg_arena_free(scratch);
    return same;
}
