/*
 * Preloaded into a Catch2 program, which has no way to load a plugin. It follows the XML report as
 * that is written, takes turns with the other arms at each benchmark, and shortens Catch2's start.
 * Its orders are those of driver/plugin.h, though it neither lists nor picks rows. Instead,
 * BENCHGATE_PLUGIN_PROFILED says how many benchmarks come before the one that a profile is of.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "os/cores.h"
#include "protocol/lockstep.h"
#include "protocol/marks.h"

#define EXPORT __attribute__((visibility("default")))

/*
 * Before its first benchmark, Catch2 reads the clock over and over until a second or so has passed.
 * So until then, each reading makes this much pass. Catch2 takes that for the clock's resolution,
 * and makes its samples a thousand times as long. They are timed by the true clock.
 */
enum { TICK = 1000, SECOND = 1000000000 };

/* Only the thread that runs the tests is followed. */
static _Thread_local struct {
    bool reporting, calibrating, timing;
    int report;
    long timed;       /* benchmarks, so far */
    long long gained; /* ns */
} catch2;

static int arm = -1, questions, answers;
static __typeof__(&write) true_write;
static __typeof__(&clock_gettime) true_clock;

/* Another library's constructor may call either function before one of ours would run. */
static void find_true_functions(void)
{
    true_write = (__typeof__(true_write))dlsym(RTLD_NEXT, "write");
    true_clock = (__typeof__(true_clock))dlsym(RTLD_NEXT, "clock_gettime");
}

static void join_other_arms(void)
{
    const char *turns = getenv("BENCHGATE_TURNS");
    char number[8], asking[64], answering[64];
    if (turns && sscanf(turns, "%7s %63s %63s", number, asking, answering) == 3) {
        arm = (int)strtol(number, NULL, 10);
        questions = open(asking, O_WRONLY | O_CLOEXEC);
        answers = open(answering, O_RDONLY | O_CLOEXEC);
    }
}

/* Waits until the gate lets this arm go on. Its threads keep all the cores. */
static void ask(bg_arm_state state)
{
    unsigned char question = (unsigned char)(4 * arm + (int)state), answer[3] = {0};
    if (arm < 0 || true_write(questions, &question, 1) != 1)
        return;
    while (read(answers, answer, sizeof answer) < 0 && errno == EINTR)
        continue;
    bg_move_to_core(answer[0] + 256 * answer[1] - 1, false);
}

static void announce(void)
{
    const char *list = getenv("BENCHGATE_PLUGIN_LIST");
    FILE *file = list ? fopen(list, "ae") : NULL;
    if (file) {
        fputs("listed\n", file);
        fclose(file);
    }
}

static void mark_if_profiled(void)
{
    const char *place = getenv("BENCHGATE_PLUGIN_PROFILED");
    if (place && strtol(place, NULL, 10) == catch2.timed)
        bg_mark_timing();
}

static bool has(const void *text, size_t size, const char *word)
{
    return memmem(text, size, word, strlen(word)) != NULL;
}

static bool begins_report(int fd, const void *text, size_t size)
{
    if (size < strlen("<?xml") || memcmp(text, "<?xml", strlen("<?xml")) != 0)
        return false;
    const char *path = getenv("BENCHGATE_PLUGIN_RESULTS");
    struct stat named, opened;
    return path && stat(path, &named) == 0 && fstat(fd, &opened) == 0 &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

/*
 * Old versions write the report a tag at a time, and new ones a word at a time. In both, an
 * attribute of a benchmark is the last news before it is timed, and one of its mean comes after.
 */
static void follow_report(const void *text, size_t size)
{
    if (has(text, size, "BenchmarkResults"))
        catch2.calibrating = false;
    if (has(text, size, "estimatedDuration")) {
        ask(BG_NEEDS_MACHINE);
        catch2.timing = true;
        mark_if_profiled();
    } else if (catch2.timing && has(text, size, "lowerBound")) {
        mark_if_profiled();
        catch2.timing = false;
        catch2.timed++;
        ask(BG_HAS_TIMED);
    }
}

EXPORT ssize_t write(int fd, const void *buf, size_t n)
{
    if (!true_write)
        find_true_functions();
    ssize_t written = true_write(fd, buf, n);
    if (written <= 0)
        return written;
    if (!catch2.reporting && begins_report(fd, buf, n)) {
        catch2.reporting = catch2.calibrating = true;
        catch2.report = fd;
        announce();
        join_other_arms();
    }
    if (catch2.reporting && fd == catch2.report)
        follow_report(buf, n);
    return written;
}

EXPORT int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    if (!true_clock)
        find_true_functions();
    int status = true_clock(clock_id, tp);
    if (catch2.calibrating && clock_id == CLOCK_MONOTONIC && status == 0) {
        catch2.gained += TICK;
        long long nanoseconds = tp->tv_nsec + catch2.gained;
        tp->tv_sec += (time_t)(nanoseconds / SECOND);
        tp->tv_nsec = (long)(nanoseconds % SECOND);
    }
    return status;
}
