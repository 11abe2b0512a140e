#include "runner/failures.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

#include "core/util/file.h"
#include "core/util/map.h"
#include "core/util/secrets.h"
#include "os/files.h"

/* How a shell reports a child that could not start, or that a signal ended. */
enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127, SIGNALLED = 128 };

const char *bg_describe_status(bg_arena *arena, int status)
{
    if (WIFSIGNALED(status))
        return bg_format(arena, "was killed by signal %d (%s)", WTERMSIG(status),
                         strsignal(WTERMSIG(status)));
    return bg_format(arena, "exited with status %d", WEXITSTATUS(status));
}

static int signal_of(int status)
{
    return WIFSIGNALED(status)               ? WTERMSIG(status)
           : WEXITSTATUS(status) > SIGNALLED ? WEXITSTATUS(status) - SIGNALLED
                                             : 0;
}

bool bg_was_killed(int status)
{
    return signal_of(status) > 0 && signal_of(status) < NSIG;
}

bg_child_exits bg_relative_child_exits(bg_arena *arena, bg_child_exits endings, const char *root)
{
    const char *prefix = bg_format(arena, "%s/", root);
    bg_child_exits relative = {0};
    BG_EACH(const bg_child_exit, each, endings) {
        const char *command = bg_mask(arena, bg_replace(arena, each->command, prefix, ""));
        BG_PUSH(arena, &relative,
                (bg_child_exit){bg_copy(arena, bg_mask(arena, each->program)), command,
                                each->status, bg_hash(0, command)});
    }
    return relative;
}

static bool crashed(const bg_child_exit *ending)
{
    int signal = WIFSIGNALED(ending->status) ? WTERMSIG(ending->status) : 0;
    return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGILL ||
           signal == SIGFPE || signal == SIGTRAP;
}

static bool could_not_start(const bg_child_exit *ending)
{
    int code = WIFEXITED(ending->status) ? WEXITSTATUS(ending->status) : 0;
    return code == NOT_EXECUTABLE || code == NOT_FOUND;
}

static bool failed(const bg_child_exit *ending)
{
    /* For these programs, status 1 is an answer, or says that there was nothing to do. */
    static const char *const answering[] = {"grep",  "egrep", "fgrep", "cmp",   "diff",
                                            "test",  "[",     "which", "pgrep", "pkill",
                                            "mkdir", "rmdir", "rm",    "ln",    "kill"};
    for (size_t i = 0; i < BG_COUNT(answering); i++)
        if (bg_equal(ending->program, answering[i]) && WEXITSTATUS(ending->status) == 1)
            return false;
    /* Harnesses ask git about remotes and branches, which only the working tree has. */
    if (bg_equal(ending->program, "git") && WIFEXITED(ending->status))
        return false;
    /* These signals are sent to a process that is no longer needed. */
    int signal = signal_of(ending->status);
    return ending->status && signal != SIGPIPE && signal != SIGTERM && signal != SIGINT &&
           signal != SIGHUP;
}

typedef struct {
    size_t successes, failures;
} tally;

/* Counts the processes that ran the same program as `like`, or `exactly` the same command. */
static tally count(bg_child_exits all, const bg_child_exit *like, bool exactly)
{
    tally found = {0};
    BG_EACH(const bg_child_exit, each, all) {
        if (!bg_equal(each->program, like->program) || (exactly && each->digest != like->digest))
            continue;
        found.successes += !each->status;
        found.failures += failed(each);
    }
    return found;
}

/*
 * Scripts also run commands just to see whether they fail. So a failure counts where it has taken
 * the place of a success, or is a crash.
 */
static bool is_new_failure(const bg_child_exit *ending, bg_child_exits head, bg_child_exits base)
{
    if (!failed(ending))
        return false;
    tally command = count(base, ending, true), program = count(base, ending, false);
    if (command.failures)
        return false;
    if (!*ending->program) /* It is a subshell, or a name that is not on PATH. */
        return could_not_start(ending) && head.count <= base.count;
    if (command.successes)
        return count(head, ending, true).successes < command.successes;
    return !program.failures &&
           (crashed(ending) || count(head, ending, false).successes < program.successes);
}

static const char *describe(bg_arena *arena, const bg_child_exit *ending)
{
    return !*ending->program ? "a command was not found"
                             : bg_format(arena, "`%.120s` %s", ending->command,
                                         bg_describe_status(arena, ending->status));
}

const char *bg_find_new_failure(bg_arena *arena, bg_child_exits head, bg_child_exits base)
{
    BG_EACH(const bg_child_exit, ending, head)
        if (is_new_failure(ending, head, base))
            return describe(arena, ending);
    return NULL;
}

static bool names_a_file(bg_arena *arena, const char *command, const char *folder)
{
    bg_strings words = bg_split(arena, command, ' ');
    BG_EACH(const char *, word, words) {
        const char *path = bg_path(arena, folder, *word);
        if (**word != '/' && bg_exists(path) && !bg_is_folder(path))
            return true;
    }
    return false;
}

const char *bg_find_added_failure(bg_arena *arena, bg_child_exits head, bg_child_exits base,
                                  const char *folder)
{
    BG_EACH(const bg_child_exit, ending, head)
        if (failed(ending) && !count(base, ending, true).failures &&
            count(head, ending, false).failures > count(base, ending, false).failures &&
            !count(head, ending, true).successes && names_a_file(arena, ending->command, folder))
            return describe(arena, ending);
    return NULL;
}

int bg_disk_full(const char *folder, bg_error *err)
{
    return bg_fail(err,
                   "a disk filled up during the work in %s (%s); free some space there and in "
                   "TMPDIR, or pass --cache DIR",
                   folder, strerror(ENOSPC));
}

static bool is_full(const char *folder)
{
    enum { NEXT_TO_NOTHING = 1 << 20 };
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 &&
           ((disk.f_blocks && disk.f_bavail * disk.f_frsize < NEXT_TO_NOTHING) ||
            (disk.f_files && !disk.f_favail));
}

int bg_check_space(const char *folder, const char *output, bg_error *err)
{
    /* A compiler removes what it could not finish, which leaves room again. */
    bool said_so =
        output && (strcasestr(output, strerror(ENOSPC)) || strcasestr(output, strerror(EDQUOT)));
    if (said_so || is_full(folder) || is_full(bg_temporary_folder()))
        return bg_disk_full(folder, err);
    return 0;
}
