#include "os/observer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/io_uring.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "os/files.h"
#include "os/processes.h"
#include "os/sockets.h"
#include "os/system_calls.h"
#include "os/tracer.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/map.h"

/* Each call stops its thread twice, so a command that makes very many is let go. */
enum { MOST_CALLS = 50000, MOST_FURTHER_SHELL_CALLS = 20000 };
enum { SYSTEM_CALL_STOP = SIGTRAP | 0x80 };

/* What is known of a path. */
enum { READ = 1, WRITTEN = 2, MADE_ANEW = 4 };

typedef struct {
    pid_t id;
    bg_system_call call; /* the one that it is in */
    uint64_t arguments[6];
    uint64_t flags; /* with which it opens a file */
    int64_t entered;
    bool is_shell, is_ending;
    bool is_of_tool; /* it runs one of the observation's `tools`, or descends from one */
} thread;

/* A process that has tried to run a program, and has not been reaped yet. */
typedef struct {
    pid_t id;
    const char *program, *command;
    bool lost_its_reader; /* so that it may fail through no fault of its own */
} child;

struct bg_observer {
    bg_arena *arena;   /* the observing thread's alone, until it has ended */
    bg_arena *scratch; /* for one stop of one thread */
    pid_t leader;
    pthread_t tracer;
    bool tracing, giving_up;
    atomic_bool stop, stopped;
    BG_LIST(thread) threads; /* that are alive */
    BG_LIST(child) children;
    size_t threads_started, stops_to_sleep;
    double demand; /* ns that threads spent on a core or queueing for one */
    bg_map paths;
    bg_use_table uses;
    uint32_t architecture; /* of the first call, which is that of our own launcher */
    bg_observation *seen;
};

static bool is_shell(const char *executable)
{
    static const char *const shells[] = {"sh", "dash", "bash", "ash", "ksh", "zsh", "busybox"};
    for (size_t i = 0; i < BG_COUNT(shells); i++)
        if (bg_equal(bg_path_name(executable), shells[i]))
            return true;
    return false;
}

static bool was_started_by_tool(const bg_observer *o, pid_t id)
{
    pid_t process = o->seen->tools.count ? bg_process_of(id) : 0;
    pid_t starter = process && process == id ? bg_parent_of(id) : process;
    BG_EACH(const thread, each, o->threads)
        if (each->id == starter)
            return each->is_of_tool;
    return false;
}

static thread *find_thread(bg_observer *o, pid_t id)
{
    BG_EACH(thread, each, o->threads)
        if (each->id == id)
            return each;
    o->threads_started++;
    /* The leader has yet to run its program, which may be a shell. */
    bool shell = id == o->leader || is_shell(bg_process_program(o->scratch, id));
    BG_PUSH(o->arena, &o->threads,
            (thread){.id = id, .is_shell = shell, .is_of_tool = was_started_by_tool(o, id)});
    return &o->threads.items[o->threads.count - 1];
}

static child *find_child(bg_observer *o, pid_t id)
{
    BG_EACH(child, each, o->children)
        if (each->id == id)
            return each;
    BG_PUSH(o->arena, &o->children, (child){id, "", "", false});
    return &o->children.items[o->children.count - 1];
}

static const char *descriptor_path(bg_arena *arena, const thread *t, int64_t fd)
{
    return (int)fd == AT_FDCWD ? bg_process_folder(arena, t->id)
                               : bg_link_target(arena, bg_name_descriptor(t->id, (int)fd).path);
}

/* Copies up to a page from where an argument points; less where the memory ends. */
static void copy_argument(void *out, size_t size, bg_observer *o, const thread *t, int argument)
{
    /* In two pieces, since the second page may not be mapped. */
    uintptr_t address = t->arguments[argument], first = PATH_MAX - address % PATH_MAX;
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    struct iovec theirs[] = {{(void *)address, first},
                             {(void *)(address + first), PATH_MAX - first}};
    /* NOLINTEND(performance-no-int-to-ptr) */
    if (process_vm_readv(t->id, &(struct iovec){out, size}, 1, theirs, 2, 0) < 0)
        o->seen->hides_paths |= errno != EFAULT && errno != ESRCH;
}

/* It is "" where the call is about a descriptor, and names no path. */
static const char *path_argument(bg_observer *o, const thread *t, int argument)
{
    char name[PATH_MAX] = "";
    copy_argument(name, sizeof name - 1, o, t, argument);
    int64_t folder = t->call.has_folder ? (int64_t)t->arguments[argument - 1] : AT_FDCWD;
    return bg_path(o->scratch,
                   *name == '/' || !*name ? NULL : descriptor_path(o->scratch, t, folder),
                   bg_copy(o->scratch, name));
}

static void use_path(bg_observer *o, const thread *t, const char *path, unsigned how)
{
    bool keeps_link = t->call.kind == BG_CALL_CHANGES_PATH || t->call.kind == BG_CALL_RENAMES;
    if (*path == '/')
        bg_use_path(&o->uses, o->arena, (bg_lookup){path, how, t->is_of_tool, keeps_link});
}

/* Removing or making a link does nothing to where it leads. */
static const char *resolve_folder(bg_arena *arena, const char *path)
{
    path = bg_path_tidy(arena, path);
    return bg_path(arena, bg_path_resolve(arena, bg_path_folder(arena, path)), bg_path_name(path));
}

/* Adds to what is known of a path, and returns what was known before. */
static size_t mark(bg_observer *o, const char *path, size_t facts)
{
    /* A file without a name shows as its inode's number, which the next such file gets again. */
    if (*path != '/' || bg_ends_with(path, " (deleted)"))
        return SIZE_MAX;
    size_t known = 0;
    bg_map_get(&o->paths, path, &known);
    if (facts & ~known)
        bg_map_put(o->arena, &o->paths, bg_copy(o->arena, path), known | facts);
    return known;
}

static void add_written(bg_observer *o, const char *path, size_t facts)
{
    static const char *const harmless[] = {"/dev/null", "/dev/zero", "/dev/urandom", "/dev/tty"};
    for (size_t i = 0; i < BG_COUNT(harmless); i++)
        if (bg_equal(path, harmless[i]))
            return;
    if (!(mark(o, path, WRITTEN | facts) & WRITTEN))
        BG_PUSH(o->arena, &o->seen->written, bg_copy(o->arena, path));
}

static void add_input(bg_observer *o, const char *path, bool executed)
{
    struct stat file;
    if (bg_after(path, "/proc/") || bg_after(path, "/sys/") ||
        mark(o, path, READ) & (READ | MADE_ANEW))
        return;
    if (stat(path, &file) < 0)
        mark(o, path, MADE_ANEW);
    else if (S_ISREG(file.st_mode) || S_ISFIFO(file.st_mode))
        BG_PUSH(o->arena, &o->seen->inputs,
                (bg_input){bg_copy(o->arena, path), bg_changed_at(&file), executed, 0});
}

static void add_address(bg_observer *o, const thread *t)
{
    struct sockaddr_storage address = {0};
    size_t size = t->arguments[t->call.argument + 1];
    copy_argument(&address, size < sizeof address ? size : sizeof address - 1, o, t,
                  t->call.argument);
    const char *name = bg_socket_name(o->scratch, &address, t->id);
    if (!name)
        return;
    bg_strings_add_once(o->arena, &o->seen->addresses, name);
    o->seen->asks_locally |= t->call.kind == BG_CALL_CONNECTS && bg_is_local_server(&address);
}

static void add_ending(bg_observer *o, const thread *parent, pid_t id)
{
    int status = 0;
    copy_argument(&status, sizeof status, o, parent, parent->call.argument);
    if (!WIFEXITED(status) && !WIFSIGNALED(status))
        return;
    child *ended = find_child(o, id);
    BG_PUSH(
        o->arena, &o->seen->endings,
        (bg_ending){ended->program, ended->command, .status = ended->lost_its_reader ? 0 : status});
    *ended = o->children.items[--o->children.count];
}

/* A traced program would not get the privileges that its file grants. */
static bool is_privileged(const char *program)
{
    struct stat file;
    return (stat(program, &file) == 0 && file.st_mode & (S_ISUID | S_ISGID)) ||
           getxattr(program, "security.capability", NULL, 0) > 0;
}

static void enter_exec(bg_observer *o, thread *t)
{
    const char *path = path_argument(o, t, t->call.argument);
    child *process = find_child(o, t->id);
    process->program = process->command = bg_copy(o->arena, bg_path_name(path));
    use_path(o, t, path, BG_READ);
    add_input(o, bg_path_resolve(o->scratch, path), true);
    if (is_privileged(path)) {
        o->seen->incomplete = true;
        t->is_shell = false;
    }
}

/* The kernel itself has opened the script's interpreter and the program's loader. */
static void use_interpreters(bg_observer *o, const thread *t, bg_strings words)
{
    bg_bytes maps = {"", 0};
    bg_error gone;
    if (words.count && strchr(words.items[0], '/'))
        use_path(o, t, bg_path(o->scratch, bg_process_folder(o->scratch, t->id), words.items[0]),
                 0);
    bg_file_read(&maps, o->scratch, bg_format(o->scratch, "/proc/%d/maps", t->id), 1 << 16, &gone);
    bg_strings lines = bg_split(o->scratch, maps.data, '\n');
    BG_EACH(const char *, line, lines)
        if (strchr(*line, '/'))
            use_path(o, t, strchr(*line, '/'), BG_READ);
}

static void leave_exec(bg_observer *o, thread *t)
{
    const char *executable = bg_process_program(o->scratch, t->id);
    t->is_shell = is_shell(executable);
    t->is_of_tool |= bg_strings_have(o->seen->tools, bg_path_name(executable));
    add_input(o, executable, true);
    bg_bytes list;
    bg_error gone;
    bg_strings words = {0};
    if (bg_file_read(&list, o->scratch, bg_format(o->scratch, "/proc/%d/cmdline", t->id), 1 << 16,
                     &gone) == 0) {
        words = bg_split_list(o->scratch, list);
        find_child(o, t->id)->command = bg_copy(o->arena, bg_join(o->scratch, words, " "));
    }
    use_interpreters(o, t, words);
}

static void enter_open(bg_observer *o, thread *t)
{
    const char *path = path_argument(o, t, t->call.argument);
    t->flags = t->arguments[t->call.argument + 1];
    if (t->call.kind == BG_CALL_OPENS_HOW)
        copy_argument(&t->flags, sizeof t->flags, o, t, t->call.argument + 1);
    if (t->call.kind == BG_CALL_CREATES)
        t->flags = O_CREAT | O_TRUNC;
    t->call.kind = BG_CALL_OPENS;

    bool writes = t->flags & (O_ACCMODE | O_CREAT), keeps = !(t->flags & (O_TRUNC | O_PATH));
    use_path(o, t, path,
             t->flags & O_DIRECTORY ? (bg_exists(path) ? 0 : BG_LISTED)
                                    : (keeps ? BG_READ : 0U) | (writes ? BG_WRITTEN : 0U));
    /* What a file held counts as an input where it is kept. Afterwards it would be too late. */
    if (writes && keeps)
        add_input(o, bg_path_resolve(o->scratch, path), false);
}

static void enter_with_path(bg_observer *o, thread *t)
{
    bg_call_kind kind = t->call.kind;
    if (kind == BG_CALL_EXECUTES)
        enter_exec(o, t);
    if (kind == BG_CALL_OPENS || kind == BG_CALL_OPENS_HOW || kind == BG_CALL_CREATES)
        enter_open(o, t);
    if (kind == BG_CALL_RENAMES)
        use_path(o, t, path_argument(o, t, t->call.has_folder), BG_READ | BG_TAKEN);
    /* Whether it is written shows only when the call has succeeded. */
    if (kind == BG_CALL_RENAMES || kind == BG_CALL_CHANGES_PATH || kind == BG_CALL_EXAMINES)
        use_path(o, t, path_argument(o, t, t->call.argument), 0);
    if (kind == BG_CALL_LISTS)
        use_path(o, t, descriptor_path(o->scratch, t, (int64_t)t->arguments[0]), BG_LISTED);
}

static void enter_call(bg_observer *o, thread *t, long number, const uint64_t *arguments)
{
    bg_observation *seen = o->seen;
    t->call = bg_classify_call(number, arguments);
    t->entered = bg_now();
    memcpy(t->arguments, arguments, sizeof t->arguments);
    size_t limit = seen->call_limit ? seen->call_limit : MOST_CALLS;
    seen->incomplete |= ++seen->calls > limit;
    o->giving_up = t->call.kind == BG_CALL_TRACES || seen->calls > limit + MOST_FURTHER_SHELL_CALLS;
    enter_with_path(o, t);
}

static void note_files(bg_observer *o, const thread *t, int64_t result)
{
    bg_call_kind kind = t->call.kind;
    if (kind == BG_CALL_LOCKS)
        add_written(o, descriptor_path(o->scratch, t, (int64_t)t->arguments[0]), 0);
    if (result < 0)
        return;
    if (kind == BG_CALL_OPENS && t->flags & (O_ACCMODE | O_CREAT)) {
        add_written(o, descriptor_path(o->scratch, t, result), MADE_ANEW);
    } else if (kind == BG_CALL_OPENS) {
        /* A path through /proc is known only now. */
        const char *path = descriptor_path(o->scratch, t, result);
        if (!bg_use_find(&o->uses, path))
            use_path(o, t, path, BG_READ);
        add_input(o, path, false);
    } else if (kind == BG_CALL_CHANGES_PATH || kind == BG_CALL_RENAMES) {
        const char *path = path_argument(o, t, t->call.argument);
        use_path(o, t, path, BG_WRITTEN);
        add_written(o, resolve_folder(o->scratch, path), MADE_ANEW);
    }
}

/* The error alone proves nothing: devices, inotify and memory protection keys return it too. */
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

/* Node's event loop always has a ring for epoll. It uses one for files only with a kernel thread.
 */
static bool may_open_files_by_ring(bg_observer *o, const thread *t)
{
    struct io_uring_params ring = {0};
    copy_argument(&ring, sizeof ring, o, t, t->call.argument);
    return ring.flags & IORING_SETUP_SQPOLL ||
           !bg_equal(bg_path_name(bg_process_program(o->scratch, t->id)), "node");
}

static void leave_call(bg_observer *o, thread *t, int64_t result)
{
    bg_observation *seen = o->seen;
    bg_call_kind kind = t->call.kind;
    if (kind == BG_CALL_SLEEPS || (kind == BG_CALL_MAY_TIME_OUT && result == t->call.on_timeout))
        seen->waited += bg_since(t->entered);
    seen->hidden_waits |= kind == BG_CALL_HIDES_WAITS;
    if (result >= 0 && (kind == BG_CALL_HIDES_PATHS ||
                        (kind == BG_CALL_OPENS_RING && may_open_files_by_ring(o, t))))
        seen->hides_paths = true;
    seen->escapes |= kind == BG_CALL_LEAVES_SESSION && result >= 0;
    seen->out_of_space |= filled_a_disk(t, result);
    /* The C library tries local sockets that do not exist, for every name that it looks up. */
    bool connects = kind == BG_CALL_CONNECTS && result != -ENOENT;
    seen->connects |= connects && t->call.argument;
    seen->binds |= kind == BG_CALL_BINDS;
    seen->uses_ipc |= connects && !t->call.argument;

    if ((connects || kind == BG_CALL_BINDS) && t->call.argument)
        add_address(o, t);
    if (kind == BG_CALL_REAPS && result > 0)
        add_ending(o, t, (pid_t)result);
    if (result == -EPIPE)
        find_child(o, t->id)->lost_its_reader = true;
    note_files(o, t, result);
    t->call.kind = BG_CALL_OTHER;
}

static void follow_call(bg_observer *o, thread *t)
{
    struct __ptrace_syscall_info info;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, t->id, sizeof info, &info) <= 0) {
        o->giving_up = errno != ESRCH; /* Linux before 5.3 */
        return;
    }
    /* A 32-bit program numbers its calls in another way. */
    o->architecture = o->architecture ? o->architecture : info.arch;
    if (info.arch != o->architecture)
        o->seen->hides_paths = true;
    else if (info.op == PTRACE_SYSCALL_INFO_ENTRY)
        enter_call(o, t, (long)info.entry.nr, info.entry.args);
    else if (info.op == PTRACE_SYSCALL_INFO_EXIT)
        leave_call(o, t, info.exit.rval);
}

/* Returns whether the thread is still followed. */
static bool handle_stop(bg_observer *o, thread *t, int status)
{
    int event = status >> 16;
    long signal = WSTOPSIG(status);
    if (signal == SYSTEM_CALL_STOP)
        follow_call(o, t);
    /* An alarm that is only set, as a test's time limit is, costs no time. */
    o->seen->hidden_waits |= signal == SIGALRM;
    if (event == PTRACE_EVENT_EXEC)
        leave_exec(o, t);
    if (event == PTRACE_EVENT_EXIT) {
        t->is_ending = true;
        bg_scheduling used = bg_scheduling_of(t->id);
        o->demand += (double)(used.running + used.queued);
        if (t->call.kind == BG_CALL_SLEEPS) /* it is ended in its sleep */
            leave_call(o, t, 0);
    }
    bool followed = !o->giving_up && (t->is_shell || !o->seen->incomplete);
    ptrace(followed ? PTRACE_SYSCALL : PTRACE_DETACH, t->id, NULL,
           event || signal == SYSTEM_CALL_STOP ? 0 : signal);
    return followed;
}

/*
 * On a virtual machine, waking a core costs several times as much as the stop itself. So while
 * stops come quickly, this thread stays awake for the next. After one that does not, it lets some
 * pass, in case it is taking the very core that the command needs.
 */
static pid_t await_stop(bg_observer *o, int *status)
{
    enum { PATIENCE = 100000 /* ns */, PAUSE = 8 /* stops */ };
    pid_t id = 0;
    for (int64_t began = bg_now(); !o->stops_to_sleep && !id;) {
        id = waitpid(-1, status, __WALL | __WNOTHREAD | WNOHANG);
        o->stops_to_sleep = !id && bg_now() - began > PATIENCE ? PAUSE : 0;
    }
    o->stops_to_sleep -= !id;
    return id ? id : waitpid(-1, status, __WALL | __WNOTHREAD);
}

/* When this thread ends, the kernel lets go of whatever it still traces. */
static void *follow(void *observer)
{
    bg_observer *o = observer;
    long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                   PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;
    o->giving_up = ptrace(PTRACE_SEIZE, o->leader, NULL, options) < 0;
    kill(o->leader, SIGCONT);
    int64_t started = bg_now();

    for (bool ended = false; !ended && !o->giving_up && !o->stop;) {
        int status;
        pid_t id = await_stop(o, &status);
        if (id < 0) {
            o->giving_up = errno != EINTR;
            continue;
        }
        o->scratch = bg_arena_child(o->arena);
        thread *t = find_thread(o, id);
        if (!WIFSTOPPED(status) || !handle_stop(o, t, status)) {
            *t = o->threads.items[--o->threads.count];
            ended = id == o->leader;
        }
        bg_arena_free(o->scratch);
    }
    bg_observation *seen = o->seen;
    seen->incomplete |= o->giving_up;
    BG_EACH(const thread, each, o->threads)
        seen->lingers |= !each->is_ending;
    BG_EACH(const bg_use, use, o->uses.uses)
        BG_PUSH(o->arena, &seen->uses, *use);
    seen->threads = o->threads_started > seen->threads ? o->threads_started : seen->threads;
    seen->cores = fmax(seen->cores, o->demand / bg_since(started));
    o->stopped = true;
    return NULL;
}

bg_observer *bg_observer_start(bg_observation *seen, bg_arena *arena, pid_t held)
{
    bg_observer *o = BG_NEW(arena, bg_observer, 1);
    *o = (bg_observer){.arena = bg_arena_child(arena), .leader = held, .seen = seen};
    /* The lists come from an earlier command's arena, so they are copied before they grow. */
    seen->written.capacity = seen->inputs.capacity = seen->uses.capacity = 0;
    seen->addresses.capacity = seen->endings.capacity = 0;
    BG_EACH(const char *, path, seen->written)
        mark(o, *path, WRITTEN | MADE_ANEW);
    BG_EACH(const bg_input, input, seen->inputs)
        mark(o, input->path, READ);

    o->tracing = bg_may_trace() && pthread_create(&o->tracer, NULL, follow, o) == 0;
    if (!o->tracing) {
        seen->incomplete = true;
        kill(held, SIGCONT);
    }
    return o;
}

const char *bg_why_unsure(const bg_observation *seen)
{
    if (seen->incomplete)
        return "it could not be observed to the end";
    if (seen->hides_paths)
        return "it reaches files in a way that cannot be observed, such as io_uring";
    return NULL;
}

void bg_observer_finish(bg_observer *o)
{
    if (o->tracing)
        pthread_join(o->tracer, NULL);
}

static void do_nothing(int signal)
{
    (void)signal;
}

/* A signal ends the thread's wait. It is repeated, in case it comes just before one. */
void bg_observer_stop(bg_observer *o)
{
    struct sigaction before;
    sigaction(SIGURG, &(struct sigaction){.sa_handler = do_nothing}, &before);
    o->stop = true;
    while (o->tracing && !o->stopped) {
        pthread_kill(o->tracer, SIGURG);
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    bg_observer_finish(o);
    sigaction(SIGURG, &before, NULL);
}
