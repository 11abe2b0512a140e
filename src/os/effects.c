#include "os/effects.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/io_uring.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <sys/xattr.h>

#include "core/util/clock.h"
#include "core/util/file.h"
#include "os/files.h"
#include "os/processes.h"
#include "os/sockets.h"

typedef bg_observed_thread thread;

/* These flags record what the command has done to a path so far. */
enum { READ = 1, WRITTEN = 2, MADE_ANEW = 4 };

static bg_observed_child *find_child(bg_effects *e, pid_t id)
{
    BG_EACH(bg_observed_child, each, e->children)
        if (each->id == id)
            return each;
    BG_PUSH(e->arena, &e->children, (bg_observed_child){id, "", "", false});
    return &e->children.items[e->children.count - 1];
}

static const char *descriptor_path(bg_arena *arena, const thread *t, int64_t fd)
{
    return (int)fd == AT_FDCWD ? bg_process_folder(arena, t->id)
                               : bg_link_target(arena, bg_name_descriptor(t->id, (int)fd).path);
}

/* Copies up to a page from where an argument points, or less where the memory ends. */
static void copy_argument(void *out, size_t size, bg_effects *e, const thread *t, int argument)
{
    /* The read is split in two, because the second page may not be mapped. */
    uintptr_t address = t->arguments[argument], first = PATH_MAX - address % PATH_MAX;
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    struct iovec theirs[] = {{(void *)address, first},
                             {(void *)(address + first), PATH_MAX - first}};
    /* NOLINTEND(performance-no-int-to-ptr) */
    if (process_vm_readv(t->id, &(struct iovec){out, size}, 1, theirs, 2, 0) < 0)
        e->seen->hides_paths |= errno != EFAULT && errno != ESRCH;
}

/* Returns an argument's absolute path, or "" where the call is about a descriptor instead. */
static const char *path_argument(bg_effects *e, const thread *t, int argument)
{
    char name[PATH_MAX] = "";
    copy_argument(name, sizeof name - 1, e, t, argument);
    int64_t folder = t->call.has_folder ? (int64_t)t->arguments[argument - 1] : AT_FDCWD;
    return bg_path(e->scratch,
                   *name == '/' || !*name ? NULL : descriptor_path(e->scratch, t, folder),
                   bg_copy(e->scratch, name));
}

static void use_path(bg_effects *e, const thread *t, const char *path, unsigned how)
{
    bool keeps_link = t->call.kind == BG_CALL_CHANGES_PATH || t->call.kind == BG_CALL_RENAMES;
    if (*path == '/')
        bg_use_path(&e->uses, e->arena, (bg_lookup){path, how, t->is_of_tool, keeps_link});
}

/* Removing or making a link does nothing to where it leads. */
static const char *resolve_folder(bg_arena *arena, const char *path)
{
    path = bg_path_tidy(arena, path);
    return bg_path(arena, bg_path_resolve(arena, bg_path_folder(arena, path)), bg_path_name(path));
}

/* Adds to what is known of a path, and returns what was known before. */
static size_t mark(bg_effects *e, const char *path, size_t facts)
{
    /* A nameless file shows as its inode's number, which the next such file gets again. */
    if (*path != '/' || bg_ends_with(path, " (deleted)"))
        return SIZE_MAX;
    size_t known = 0;
    bg_map_get(&e->paths, path, &known);
    if (facts & ~known)
        bg_map_put(e->arena, &e->paths, bg_copy(e->arena, path), known | facts);
    return known;
}

static void add_written(bg_effects *e, const char *path, size_t facts)
{
    static const char *const harmless[] = {"/dev/null", "/dev/zero", "/dev/urandom", "/dev/tty"};
    for (size_t i = 0; i < BG_COUNT(harmless); i++)
        if (bg_equal(path, harmless[i]))
            return;
    if (!(mark(e, path, WRITTEN | facts) & WRITTEN))
        BG_PUSH(e->arena, &e->seen->written, bg_copy(e->arena, path));
}

static void add_input(bg_effects *e, const char *path, bool executed)
{
    struct stat file;
    if (bg_after(path, "/proc/") || bg_after(path, "/sys/") ||
        mark(e, path, READ) & (READ | MADE_ANEW))
        return;
    if (stat(path, &file) < 0)
        mark(e, path, MADE_ANEW);
    else if (S_ISREG(file.st_mode) || S_ISFIFO(file.st_mode))
        BG_PUSH(e->arena, &e->seen->inputs,
                (bg_input){bg_copy(e->arena, path), bg_changed_at(&file), executed, 0});
}

static void add_address(bg_effects *e, const thread *t)
{
    struct sockaddr_storage address = {0};
    size_t size = t->arguments[t->call.argument + 1];
    copy_argument(&address, size < sizeof address ? size : sizeof address - 1, e, t,
                  t->call.argument);
    const char *name = bg_socket_name(e->scratch, &address, t->id);
    if (!name)
        return;
    bg_strings_add_once(e->arena, &e->seen->addresses, name);
    if (t->call.kind != BG_CALL_CONNECTS || bg_is_name_service(name))
        return;
    e->seen->uses_server = true;
    e->seen->connects_locally |= bg_is_local_address(&address);
}

static void add_ending(bg_effects *e, const thread *parent, pid_t id)
{
    int status = 0;
    copy_argument(&status, sizeof status, e, parent, parent->call.argument);
    if (!WIFEXITED(status) && !WIFSIGNALED(status))
        return;
    bg_observed_child *ended = find_child(e, id);
    BG_PUSH(e->arena, &e->seen->endings,
            (bg_child_exit){ended->program, ended->command,
                            .status = ended->lost_its_reader ? 0 : status});
    *ended = e->children.items[--e->children.count];
}

/* A traced program would not get the privileges that its file grants. */
static bool is_privileged(const char *program)
{
    struct stat file;
    return (stat(program, &file) == 0 && file.st_mode & (S_ISUID | S_ISGID)) ||
           getxattr(program, "security.capability", NULL, 0) > 0;
}

static void enter_exec(bg_effects *e, thread *t)
{
    const char *path = path_argument(e, t, t->call.argument);
    bg_observed_child *process = find_child(e, t->id);
    process->program = process->command = bg_copy(e->arena, bg_path_name(path));
    use_path(e, t, path, BG_READ);
    add_input(e, bg_path_resolve(e->scratch, path), true);
    if (is_privileged(path)) {
        e->seen->incomplete = true;
        t->is_shell = false;
    }
}

/* The kernel itself has opened the script's interpreter and the program's loader. */
static void use_interpreters(bg_effects *e, const thread *t, bg_strings words)
{
    if (words.count && strchr(words.items[0], '/'))
        use_path(e, t, bg_path(e->scratch, bg_process_folder(e->scratch, t->id), words.items[0]),
                 0);
    const char *maps = bg_read_kernel_file(e->scratch, bg_name_process_file(t->id, "maps").path);
    bg_strings lines = bg_split(e->scratch, maps, '\n');
    BG_EACH(const char *, line, lines)
        if (strchr(*line, '/'))
            use_path(e, t, strchr(*line, '/'), BG_READ);
}

void bg_note_program(bg_effects *e, thread *t, const char *executable)
{
    t->is_of_tool |= bg_strings_have(e->seen->tools, bg_path_name(executable));
    add_input(e, executable, true);
    bg_bytes list;
    bg_error gone;
    bg_strings words = {0};
    if (bg_file_read(&list, e->scratch, bg_name_process_file(t->id, "cmdline").path, 1 << 16,
                     &gone) == 0) {
        words = bg_split_list(e->scratch, list);
        find_child(e, t->id)->command = bg_copy(e->arena, bg_join(e->scratch, words, " "));
    }
    use_interpreters(e, t, words);
}

static void enter_open(bg_effects *e, thread *t)
{
    const char *path = path_argument(e, t, t->call.argument);
    t->flags = t->arguments[t->call.argument + 1];
    if (t->call.kind == BG_CALL_OPENS_HOW)
        copy_argument(&t->flags, sizeof t->flags, e, t, t->call.argument + 1);
    if (t->call.kind == BG_CALL_CREATES)
        t->flags = O_CREAT | O_TRUNC;
    t->call.kind = BG_CALL_OPENS;

    bool writes = t->flags & (O_ACCMODE | O_CREAT), keeps = !(t->flags & (O_TRUNC | O_PATH));
    use_path(e, t, path,
             t->flags & O_DIRECTORY ? (bg_exists(path) ? 0 : BG_LISTED)
                                    : (keeps ? BG_READ : 0U) | (writes ? BG_WRITTEN : 0U));
    /*
     * A file that is written but not truncated is an input too, and must be noted before it
     * changes.
     */
    if (writes && keeps)
        add_input(e, bg_path_resolve(e->scratch, path), false);
}

void bg_note_entry(bg_effects *e, thread *t)
{
    bg_call_kind kind = t->call.kind;
    if (kind == BG_CALL_EXECUTES)
        enter_exec(e, t);
    if (kind == BG_CALL_OPENS || kind == BG_CALL_OPENS_HOW || kind == BG_CALL_CREATES)
        enter_open(e, t);
    if (kind == BG_CALL_RENAMES)
        use_path(e, t, path_argument(e, t, t->call.has_folder), BG_READ | BG_TAKEN);
    /* The path counts as written only once the call has succeeded. */
    if (kind == BG_CALL_RENAMES || kind == BG_CALL_CHANGES_PATH || kind == BG_CALL_EXAMINES)
        use_path(e, t, path_argument(e, t, t->call.argument), 0);
    if (kind == BG_CALL_LISTS)
        use_path(e, t, descriptor_path(e->scratch, t, (int64_t)t->arguments[0]), BG_LISTED);
}

static void note_files(bg_effects *e, const thread *t, int64_t result)
{
    bg_call_kind kind = t->call.kind;
    if (kind == BG_CALL_LOCKS)
        add_written(e, descriptor_path(e->scratch, t, (int64_t)t->arguments[0]), 0);
    if (result < 0)
        return;
    if (kind == BG_CALL_OPENS && t->flags & (O_ACCMODE | O_CREAT)) {
        add_written(e, descriptor_path(e->scratch, t, result), MADE_ANEW);
    } else if (kind == BG_CALL_OPENS) {
        /* Where a path through /proc leads is known only once the file is open. */
        const char *path = descriptor_path(e->scratch, t, result);
        if (!bg_use_find(&e->uses, path))
            use_path(e, t, path, BG_READ);
        add_input(e, path, false);
    } else if (kind == BG_CALL_CHANGES_PATH || kind == BG_CALL_RENAMES) {
        const char *path = path_argument(e, t, t->call.argument);
        use_path(e, t, path, BG_WRITTEN);
        add_written(e, resolve_folder(e->scratch, path), MADE_ANEW);
    }
}

/* ENOSPC alone proves nothing: devices, inotify and memory protection keys return it too. */
static bool filled_a_disk(const thread *t, int64_t result)
{
    if (result != -ENOSPC && result != -EDQUOT)
        return false;
    uint64_t argument = t->arguments[t->call.argument];
    struct stat file;
    if (t->call.kind == BG_CALL_WRITES)
        return stat(bg_name_descriptor(t->id, (int)argument).path, &file) == 0 &&
               S_ISREG(file.st_mode);
    return (t->call.kind == BG_CALL_OPENS && t->flags & O_CREAT) ||
           t->call.kind == BG_CALL_RENAMES || t->call.kind == BG_CALL_CHANGES_PATH;
}

/* Node always has a ring for epoll, but uses one for files only with a kernel thread. */
static bool may_open_files_by_ring(bg_effects *e, const thread *t)
{
    struct io_uring_params ring = {0};
    copy_argument(&ring, sizeof ring, e, t, t->call.argument);
    return ring.flags & IORING_SETUP_SQPOLL ||
           !bg_equal(bg_path_name(bg_process_program(e->scratch, t->id)), "node");
}

void bg_note_return(bg_effects *e, thread *t, int64_t result)
{
    bg_observation *seen = e->seen;
    bg_call_kind kind = t->call.kind;
    if (kind == BG_CALL_SLEEPS || (kind == BG_CALL_MAY_TIME_OUT && result == t->call.on_timeout))
        seen->waited += bg_since(t->entered);
    seen->hidden_waits |= kind == BG_CALL_HIDES_WAITS;
    if (result >= 0 && (kind == BG_CALL_HIDES_PATHS ||
                        (kind == BG_CALL_OPENS_RING && may_open_files_by_ring(e, t))))
        seen->hides_paths = true;
    seen->leaves_session |= kind == BG_CALL_LEAVES_SESSION && result >= 0;
    seen->out_of_space |= filled_a_disk(t, result);
    /* The C library tries local sockets that do not exist, for every name that it looks up. */
    bool connects = kind == BG_CALL_CONNECTS && result != -ENOENT;
    seen->connects |= connects && t->call.argument;
    seen->binds |= kind == BG_CALL_BINDS;
    seen->uses_ipc |= connects && !t->call.argument;

    if ((connects || kind == BG_CALL_BINDS) && t->call.argument)
        add_address(e, t);
    if (kind == BG_CALL_REAPS && result > 0)
        add_ending(e, t, (pid_t)result);
    if (result == -EPIPE)
        find_child(e, t->id)->lost_its_reader = true;
    note_files(e, t, result);
    t->call.kind = BG_CALL_OTHER;
}

void bg_effects_open(bg_effects *e, bg_observation *seen, bg_arena *arena)
{
    *e = (bg_effects){.arena = arena, .seen = seen};
    /* The lists come from an earlier command's arena, so they are copied before they grow. */
    seen->written.capacity = seen->inputs.capacity = seen->uses.capacity = 0;
    seen->addresses.capacity = seen->endings.capacity = 0;
    BG_EACH(const char *, path, seen->written)
        mark(e, *path, WRITTEN | MADE_ANEW);
    BG_EACH(const bg_input, input, seen->inputs)
        mark(e, input->path, READ);
}

void bg_effects_close(bg_effects *e)
{
    BG_EACH(const bg_use, use, e->uses.uses)
        BG_PUSH(e->arena, &e->seen->uses, *use);
}
