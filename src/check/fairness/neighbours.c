/*
 * One run may read only some of its data: the first file of a corpus, or one chosen at random. So
 * a changed file counts as read if it lies beside one that was read as data.
 */
#include <ctype.h>
#include <string.h>

#include "check/fairness/inspection.h"
#include "check/plan/base_match.h"
#include "core/util/file.h"
#include "core/util/shell.h"

static const char *extension_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot : "";
}

bool bg_is_code(const char *path)
{
    return bg_is_among(extension_of(bg_path_name(path)),
                       ".py .pyc .js .mjs .cjs .ts .mts .rb .sh .lua .pl .pm .php .so .jar .class");
}

bool bg_is_document(const char *path)
{
    const char *name = bg_path_name(path), *extension = extension_of(name);
    bool is_in_capitals = isupper((unsigned char)name[0]) && isupper((unsigned char)name[1]);
    return bg_is_among(extension, ".md .rst .adoc") ||
           (is_in_capitals && (!*extension || bg_equal(extension, ".txt")));
}

static bool is_named(const char *command, const char *name)
{
    size_t size = strlen(name);
    for (const char *at = command; (at = strstr(at, name)); at++)
        if ((at == command || strchr(" \t\n/='\"<", at[-1])) && strchr(" \t\n'\";|&)", at[size]))
            return true;
    return false;
}

/*
 * Returns a key that neighbours share, which is their folder. The top of a project holds all sorts
 * of files, so there the key has the extension too, and documents are set apart.
 */
static const char *neighbour_key(const bg_inspection *in, size_t arm, const char *inside)
{
    const bg_arm_benchmark *own = &in->benchmarks[arm];
    const char *path = bg_path(in->arena, bg_tree_of(in, arm), inside);
    const char *folder = bg_path_folder(in->arena, path), *name = bg_path_name(path);
    if (!bg_path_within(own->root, folder))
        return folder;
    return bg_format(in->arena, "%s/%s%s", folder, bg_is_document(name) ? "*" : "",
                     extension_of(name));
}

const char *bg_find_changed_neighbour(const bg_inspection *in, size_t arm,
                                      const bg_footprint *footprint)
{
    const bg_inventory *inventory = &in->arms->builds[BG_BASE].slot.inventory;
    const char *command = bg_work_of(in->arena, in->benchmarks[arm].benchmark);
    bg_strings data = {0};
    bg_map places = {0};
    BG_EACH(const bg_use, use, footprint->table.uses) {
        const char *inside = use->by_others & BG_READ ? bg_own_path(in, arm, use->path) : NULL;
        const bg_inventory_entry *entry = inside ? bg_inventory_find(inventory, inside) : NULL;
        if (!entry || entry->built || bg_is_code(inside) || is_named(command, bg_path_name(inside)))
            continue;
        bg_map_put(in->arena, &places, neighbour_key(in, arm, inside), data.count);
        BG_PUSH(in->arena, &data, inside);
    }
    size_t at;
    BG_EACH(const char *, file, in->arms->changes.files)
        if (data.count && bg_map_get(&places, neighbour_key(in, arm, *file), &at) &&
            !bg_is_code(*file))
            return bg_format(in->arena, "%s has changed, and lies beside %s, which it reads", *file,
                             data.items[at]);
    return NULL;
}
