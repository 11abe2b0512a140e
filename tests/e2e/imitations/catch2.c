/* A Catch2 program that really works. Its one test has two benchmarks, and both do WORK. */
#include <stdio.h>

#ifndef WORK
#define WORK 1
#endif

enum { STEPS = 8000000 };

/* The driver knows Catch2 by this flag. */
const char *usage = "--benchmark-warmup-time";

__attribute__((noinline)) static void first(void)
{
    for (volatile long i = 0; i < 3L * STEPS * WORK; i++)
        continue;
}

__attribute__((noinline)) static void second(void)
{
    for (volatile long i = 0; i < 2L * STEPS * WORK; i++)
        continue;
}

static void benchmark(const char *name, void (*body)(void))
{
    printf("<BenchmarkResults name=\"%s\" iterations=\"1\">\n", name);
    fflush(stdout);
    body();
    printf("<mean value=\"%d\"/></BenchmarkResults>\n", STEPS * WORK);
    fflush(stdout);
}

int main(void)
{
    puts("<?xml version=\"1.0\"?>\n<Catch2TestRun><TestCase name=\"t\">");
    benchmark("first", first);
    benchmark("second", second);
    puts("</TestCase></Catch2TestRun>");
    return 0;
}
