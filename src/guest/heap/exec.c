/* Announces the programs that a process starts. libc's variants do not call one another by name. */
#include <dlfcn.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "guest/heap/process.h"

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved. */

static int exec_with(__typeof__(&execve) exec, const char *path, char *const *argv,
                     char *const *environment)
{
    bg_ledger_entry *entry = bg_process_announce(BG_ENTRY_EXEC, getpid(), path, environment);
    int failure = exec(path, argv, environment);
    bg_process_retract(entry);
    return failure;
}

BG_EXPORT int execve(const char *path, char *const argv[], char *const environment[])
{
    return exec_with(NEXT(execve), path, argv, environment);
}

BG_EXPORT int execvpe(const char *file, char *const argv[], char *const environment[])
{
    return exec_with(NEXT(execvpe), file, argv, environment);
}

BG_EXPORT int execv(const char *path, char *const argv[])
{
    return exec_with(NEXT(execve), path, argv, environ);
}

BG_EXPORT int execvp(const char *file, char *const argv[])
{
    return exec_with(NEXT(execvpe), file, argv, environ);
}

BG_EXPORT int fexecve(int fd, char *const argv[], char *const environment[])
{
    const char *name = argv[0] ? argv[0] : "";
    bg_ledger_entry *entry = bg_process_announce(BG_ENTRY_EXEC, getpid(), name, environment);
    int failure = NEXT(fexecve)(fd, argv, environment);
    bg_process_retract(entry);
    return failure;
}

static int exec_list(__typeof__(&execve) exec, const char *path, const char *first, va_list rest,
                     bool environment_follows)
{
    size_t count = 0;
    va_list counting;
    va_copy(counting, rest);
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);

    char *argv[count + 1];
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = va_arg(rest, char *);
    return exec_with(exec, path, argv, environment_follows ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(name, exec, environment_follows)                                   \
    BG_EXPORT int name(const char *path, const char *first, ...)                     \
    {                                                                                \
        va_list rest;                                                                \
        va_start(rest, first);                                                       \
        int failure = exec_list(NEXT(exec), path, first, rest, environment_follows); \
        va_end(rest);                                                                \
        return failure;                                                              \
    }

EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)

#define SPAWN(name)                                                                             \
    BG_EXPORT int name(pid_t *out, const char *path, const posix_spawn_file_actions_t *actions, \
                       const posix_spawnattr_t *attributes, char *const argv[],                 \
                       char *const environment[])                                               \
    {                                                                                           \
        pid_t pid;                                                                              \
        int failure = NEXT(name)(&pid, path, actions, attributes, argv, environment);           \
        if (!failure)                                                                           \
            bg_process_announce(BG_ENTRY_SPAWN, pid, path, environment);                        \
        if (!failure && out)                                                                    \
            *out = pid;                                                                         \
        return failure;                                                                         \
    }

SPAWN(posix_spawn)
SPAWN(posix_spawnp)

/* system() and popen() hide their shell's pid, so only a shell that goes uncounted is announced. */
static void announce_shell(void)
{
    if (!bg_passes_counter_on(environ))
        bg_process_announce(BG_ENTRY_SPAWN, 0, "sh", environ);
}

BG_EXPORT int system(const char *command)
{
    announce_shell();
    return NEXT(system)(command);
}

BG_EXPORT FILE *popen(const char *command, const char *mode)
{
    announce_shell();
    return NEXT(popen)(command, mode);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
