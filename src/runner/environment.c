#include "runner/environment.h"

#include <string.h>
#include <unistd.h>

#include "core/util/file.h"
#include "core/util/secrets.h"

static const char *value_of(bg_strings environment, const char *name, size_t size)
{
    BG_EACH(const char *, entry, environment)
        if (strncmp(*entry, name, size) == 0 && (*entry)[size] == '=')
            return *entry + size + 1;
    return NULL;
}

const char *bg_environment_get(bg_strings environment, const char *name)
{
    return value_of(environment, name, strlen(name));
}

bg_strings bg_environment_with(bg_arena *arena, bg_strings environment, bg_strings settings)
{
    bg_strings merged = {0};
    BG_EACH(const char *, entry, environment)
        if (!value_of(settings, *entry, strcspn(*entry, "=")))
            BG_PUSH(arena, &merged, *entry);
    BG_EACH(const char *, entry, settings)
        BG_PUSH(arena, &merged, *entry);
    return merged;
}

bg_strings bg_environment_prepend(bg_arena *arena, bg_strings environment, const char *name,
                                  const char *value, char separator)
{
    const char *old = bg_environment_get(environment, name);
    const char *setting = old && *old ? bg_format(arena, "%s=%s%c%s", name, value, separator, old)
                                      : bg_format(arena, "%s=%s", name, value);
    return bg_environment_with(arena, environment, (bg_strings){&setting, 1, 0});
}

static const char *expand(bg_arena *arena, bg_strings environment, const char *setting)
{
    bg_text text = {.arena = arena};
    for (const char *at = setting; *at;) {
        const char *name = bg_after(at, "${"), *end = name ? strchr(name, '}') : NULL;
        const char *value = end ? value_of(environment, name, (size_t)(end - name)) : NULL;
        bg_text_add_bytes(&text, value ? value : at, value ? strlen(value) : 1);
        at = value ? end + 1 : at + 1;
    }
    return bg_text_string(&text);
}

bg_strings bg_environment_for(bg_arena *arena, bg_strings inherited, const char *root,
                              const char *folder, bg_strings settings)
{
    bg_strings place = {0}, expanded = {0};
    BG_PUSH(arena, &place, bg_format(arena, "BENCHGATE_ROOT=%s", root));
    BG_PUSH(arena, &place, bg_format(arena, "PWD=%s", folder));
    bg_strings environment = bg_environment_with(arena, inherited, place);
    BG_EACH(const char *, setting, settings)
        BG_PUSH(arena, &expanded, expand(arena, environment, *setting));
    BG_EACH(const char *, setting, expanded)
        bg_secrets_learn(*setting);
    return bg_environment_with(arena, environment, expanded);
}

/* Each entry that leads into the working tree gets the checkout's counterpart before it. */
static const char *search_own_first(bg_arena *arena, const char *search_path, bg_checkout checkout)
{
    bg_strings entries = bg_split(arena, search_path, ':'), own_first = {0};
    BG_EACH(const char *, entry, entries) {
        const char *inside = bg_path_within(*entry, checkout.working_tree);
        if (inside && !bg_path_within(*entry, checkout.tree))
            BG_PUSH(arena, &own_first, bg_path(arena, checkout.tree, inside));
        BG_PUSH(arena, &own_first, *entry);
    }
    return bg_join(arena, own_first, ":");
}

bg_strings bg_environment_apart(bg_arena *arena, bg_strings environment, bg_checkout checkout)
{
    static const char *const search_paths[] = {
        "PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "NODE_PATH", "CLASSPATH", "PERL5LIB", "RUBYLIB"};
    static const struct {
        const char *name, *usual;
    } folders[] = {{"CARGO_TARGET_DIR", "target"},
                   {"CARGO_BUILD_TARGET_DIR", "target"},
                   {"CARGO_BUILD_BUILD_DIR", "target"},
                   {"UV_PROJECT_ENVIRONMENT", ".venv"}};
    bg_strings own = {0};
    for (size_t i = 0; checkout.tree && i < BG_COUNT(search_paths); i++) {
        const char *value = bg_environment_get(environment, search_paths[i]);
        if (value && strstr(value, checkout.working_tree))
            BG_PUSH(arena, &own,
                    bg_format(arena, "%s=%s", search_paths[i],
                              search_own_first(arena, value, checkout)));
    }
    for (size_t i = 0; checkout.tree && i < BG_COUNT(folders); i++) {
        const char *value = bg_environment_get(environment, folders[i].name);
        if (!value || *value != '/' || bg_path_within(value, checkout.tree))
            continue;
        const char *inside = bg_path_within(value, checkout.working_tree);
        const char *root = bg_environment_get(environment, "BENCHGATE_ROOT");
        BG_PUSH(arena, &own,
                bg_format(arena, "%s=%s/%s", folders[i].name, inside ? checkout.tree : root,
                          inside ? inside : folders[i].usual));
    }
    return bg_environment_with(arena, environment, own);
}

const char *bg_find_program(bg_arena *arena, bg_strings environment, const char *folder,
                            const char *name)
{
    if (strchr(name, '/'))
        return bg_path(arena, folder, name);
    const char *path = bg_environment_get(environment, "PATH");
    bg_strings places = bg_split(arena, path ? path : "/usr/local/bin:/usr/bin:/bin", ':');
    BG_EACH(const char *, place, places) {
        const char *candidate = bg_path(arena, bg_path(arena, folder, *place), name);
        if (access(candidate, X_OK) == 0 && !bg_is_folder(candidate))
            return candidate;
    }
    return NULL;
}
