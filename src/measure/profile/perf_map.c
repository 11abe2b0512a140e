#include "measure/profile/perf_map.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/file.h"

typedef struct {
    uint64_t address, size;
    const char *text;
    bg_frame *frame; /* NULL until it is first needed */
} region;

struct bg_perf_map {
    /* These are in the order written, and a later one may replace an earlier. */
    BG_LIST(region) regions;
};

bool bg_writes_perf_map(const char *program)
{
    return bg_after(bg_path_name(program), "node") || bg_equal(bg_path_name(program), "java");
}

static const char *map_path(bg_arena *arena, pid_t process)
{
    return bg_format(arena, "/tmp/perf-%d.map", process);
}

/* Node cannot be asked for the map without also leaving a log for each thread. */
void bg_list_perf_files(bg_strings *out, bg_arena *arena, pid_t process, const char *folder)
{
    bg_strings names = {0};
    bg_error ignored;
    bg_folder_list(&names, arena, folder, &ignored);
    const char *ending = bg_format(arena, "-%d-v8.log", process);
    BG_EACH(const char *, name, names)
        if (bg_after(*name, "isolate-") && bg_ends_with(*name, ending))
            bg_strings_add_once(arena, out, bg_path(arena, folder, *name));
    bg_strings_add_once(arena, out, map_path(arena, process));
}

bg_perf_map *bg_perf_map_read(bg_arena *scratch, pid_t process)
{
    bg_bytes text;
    bg_error none;
    if (bg_file_read(&text, scratch, map_path(scratch, process), SIZE_MAX / 2, &none) < 0)
        return NULL;
    bg_perf_map *map = BG_NEW(scratch, bg_perf_map, 1);
    bg_strings lines = bg_split(scratch, text.data, '\n');
    BG_EACH(const char *, line, lines) {
        char *rest;
        region entry = {.address = strtoull(*line, &rest, 16)};
        entry.size = strtoull(rest, &rest, 16);
        entry.text = bg_trim(rest);
        BG_PUSH(scratch, &map->regions, entry);
    }
    return map;
}

/* Reads "parse file:///app/lib.mjs:12:15", which follows a mark of how far it is optimised. */
static bg_frame *javascript_frame(bg_namer *namer, const char *text)
{
    char *name = bg_copy(namer->arena, text + strspn(text, "~^+*'"));
    char *file = strstr(name, " file://") ? strstr(name, " file://") : strstr(name, " /");
    file = file ? file : strrchr(name, ' ');
    char *place = file ? strchr(file + strcspn(file, "/"), ':') : NULL;
    size_t line = place ? strtoul(place + 1, NULL, 10) : 0;
    if (place)
        *place = '\0';
    if (file)
        *file++ = '\0';
    return bg_name_frame(namer, *name ? name : "(anonymous)", file ? strchr(file, '/') : NULL, line,
                         BG_BUNDLED);
}

/* Reads "int org.example.Parser.parse(java.lang.String)". A class's file is named after it. */
static bg_frame *java_frame(bg_namer *namer, const char *text)
{
    static const char *const folders[] = {"src/main/java/", "src/jmh/java/", "src/", ""};
    bg_arena *arena = namer->arena;
    const char *start = strchr(text, ' ') + 1;
    const char *name = bg_copy_bytes(arena, start, strcspn(start, "("));
    char *type = bg_copy(arena, bg_path_folder(arena, bg_replace(arena, name, ".", "/")));
    type[strcspn(type, "$")] = '\0';
    const char *file = NULL;
    for (size_t i = 0; i < BG_COUNT(folders) && !(file && bg_map_get(namer->files, file, NULL));
         i++)
        file = bg_format(arena, "%s%s.java", folders[i], type);
    return bg_name_frame(namer, name, file, 0, BG_BUNDLED);
}

static bg_frame *frame_for(bg_namer *namer, const char *text)
{
    static const char *const javascript[] = {
        "JS:", "LazyCompile:", "Function:", "InterpretedFunction:"};
    for (size_t i = 0; i < BG_COUNT(javascript); i++)
        if (bg_after(text, javascript[i]))
            return javascript_frame(namer, bg_after(text, javascript[i]));
    const char *space = strchr(text, ' ');
    if (space && strchr(space, '.') && bg_ends_with(text, ")"))
        return java_frame(namer, text);
    return bg_name_frame(namer, text, NULL, 0, BG_EXTERNAL);
}

bg_frame *bg_perf_map_frame(bg_perf_map *map, bg_namer *namer, uint64_t address)
{
    for (size_t i = map->regions.count; i-- > 0;) {
        region *entry = &map->regions.items[i];
        if (address - entry->address >= entry->size)
            continue;
        if (!entry->frame && !strstr(entry->text, "/benchgate_node.mjs"))
            entry->frame = frame_for(namer, entry->text);
        return entry->frame;
    }
    return NULL;
}
