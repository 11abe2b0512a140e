/*
 * A Catch2 program, as the preloaded plugin sees one: it writes its report in pieces, measures the
 * clock first, and logs what it does. Its one test has two benchmarks, and both do WORK.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef WORK
#define WORK 1
#endif

enum { STEPS = 2000000, READINGS = 500000 };

static int report = STDOUT_FILENO;

static void say(const char *text)
{
    if (write(report, text, strlen(text)) < 0)
        abort();
}

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* The monotonic clock less one that is left alone, after so many readings. */
static double lead(int readings)
{
    for (int i = 0; i < readings; i++)
        read_clock(CLOCK_MONOTONIC);
    double monotonic = read_clock(CLOCK_MONOTONIC);
    return monotonic - read_clock(CLOCK_BOOTTIME);
}

/* Each arm has its own log, since arms that write one file may not take turns. */
static void note(const char *event, double value)
{
    char path[4096];
    snprintf(path, sizeof path, "%s.%d", getenv("CALLS"), WORK);
    FILE *log = fopen(path, "a");
    if (!log)
        abort();
    fprintf(log, "%.0f %d %s %.0f\n", read_clock(CLOCK_BOOTTIME), WORK, event, value);
    fclose(log);
}

__attribute__((noinline)) static void first(void)
{
    for (volatile long i = 0; i < 3L * STEPS * WORK; i++)
        continue;
}

__attribute__((noinline)) static void second(void)
{
    for (volatile long i = 0; i < (long)STEPS * WORK; i++)
        continue;
}

static void benchmark(const char *name, void (*body)(void))
{
    char mean[128];
    say("<BenchmarkResults name=\"");
    say(name);
    say("\" iterations=\"1\" estimatedDuration=\"1\">");
    note(name, lead(1));
    body();
    note("done", 0);
    snprintf(mean, sizeof mean, "<mean value=\"%d\" lowerBound=\"0\"/>", STEPS * WORK);
    say(mean);
    say("</BenchmarkResults>\n");
}

int main(int argc, char **argv)
{
    for (int i = 1; i + 1 < argc; i++)
        if (strcmp(argv[i], "-o") == 0)
            report = open(argv[i + 1], O_WRONLY | O_CREAT | O_TRUNC, 0600);
        else if (strcmp(argv[i], "--benchmark-warmup-time") == 0)
            i++;
    say("<?xml version=\"1.0\"?>\n<Catch2TestRun><TestCase name=\"t\">\n");
    note("calibrated", lead(READINGS));
    benchmark("first", first);
    benchmark("second", second);
    say("</TestCase></Catch2TestRun>\n");
    return 0;
}
