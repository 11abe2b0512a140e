#include "measure/profile/python.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/file.h"
#include "os/embed.h"

BG_EMBED(sitecustomize, "src/guest/sitecustomize.py")

typedef struct {
    int64_t time;
    bg_frames frames;
} noted_stack;

typedef struct {
    pid_t id;
    BG_LIST(noted_stack) stacks;
    size_t next; /* Stacks before this index are older than the remaining samples. */
} thread;

struct bg_python_stacks {
    bg_arena *arena;
    BG_LIST(thread) threads;
};

int bg_python_install(bg_arena *arena, const char *folder, bg_error *err)
{
    return bg_file_replace(arena, bg_path(arena, folder, "sitecustomize.py"), sitecustomize(), err);
}

bool bg_is_python(const bg_module *module)
{
    const char *name = module ? bg_path_name(module->path) : "";
    return bg_after(name, "python") || bg_after(name, "libpython");
}

void bg_ask_python(const bg_trace_sample *sample)
{
    bool is_python = bg_is_python(sample->program);
    BG_EACH(const bg_address, frame, sample->stack)
        is_python = is_python || bg_is_python(frame->module);
    if (is_python)
        kill(sample->process, SIGURG); /* A process ignores SIGURG until it has a handler. */
}

static thread *find_thread(bg_python_stacks *all, pid_t id)
{
    BG_EACH(thread, each, all->threads)
        if (each->id == id)
            return each;
    BG_PUSH(all->arena, &all->threads, (thread){.id = id});
    return &all->threads.items[all->threads.count - 1];
}

static void add_function(bg_python *python, const char *const *fields)
{
    bg_arena *arena = python->namer->arena;
    bg_map_put(arena, &python->words, bg_copy(arena, fields[1]), python->functions.count);
    size_t line = strtoul(fields[2], NULL, 10);
    BG_PUSH(arena, &python->functions,
            bg_name_frame(python->namer, fields[3], fields[4], line, BG_BUNDLED));
}

static void add_stack(bg_python_stacks *all, const bg_python *python, bg_strings fields)
{
    enum { FIRST_FUNCTION = 3 };
    noted_stack stack = {.time = strtoll(fields.items[2], NULL, 10)};
    for (size_t i = fields.count, at; i-- > FIRST_FUNCTION;)
        if (bg_map_get(&python->words, fields.items[i], &at))
            BG_PUSH(all->arena, &stack.frames, python->functions.items[at]);
    thread *own = find_thread(all, (pid_t)strtol(fields.items[1], NULL, 10));
    BG_PUSH(all->arena, &own->stacks, stack);
}

bg_python_stacks *bg_python_take(bg_arena *scratch, bg_python *python)
{
    bg_python_stacks *all = BG_NEW(scratch, bg_python_stacks, 1);
    all->arena = scratch;
    const char *path = bg_path(scratch, python->folder, "stacks");
    bg_bytes text;
    bg_error none; /* The file is absent where no Python ran. */
    if (bg_file_read(&text, scratch, path, SIZE_MAX / 2, &none) < 0 || truncate(path, 0) < 0)
        return all;
    bg_strings lines = bg_split(scratch, text.data, '\n');
    BG_EACH(const char *, line, lines) {
        bg_strings fields = bg_split(scratch, *line, '\t');
        if (**line == 'F' && fields.count > 4)
            add_function(python, fields.items);
        else if (**line == 'S' && fields.count > 3)
            add_stack(all, python, fields);
    }
    return all;
}

/* Python handles a signal only between its instructions, so a long call is noted at its end. */
bg_frames bg_python_frames(bg_python_stacks *all, const bg_trace_sample *sample)
{
    thread *own = find_thread(all, sample->thread);
    while (own->next < own->stacks.count && own->stacks.items[own->next].time < sample->time)
        own->next++;
    return own->next < own->stacks.count ? own->stacks.items[own->next].frames : (bg_frames){0};
}
