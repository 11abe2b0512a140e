/*
 * How the gate samples a program built on the C library. The two may come from different releases,
 * so the protocol only ever grows. With BG_ORDER_VARIABLE set, the program prints a run file in
 * place of its table, marks every benchmark `in_process`, and exits 0 even where a benchmark
 * failed. That benchmark then carries an `error`. A program that ignores the variable is sampled
 * whole.
 */
#ifndef BG_LIBRARY_PROTOCOL_H
#define BG_LIBRARY_PROTOCOL_H

#define BG_ORDER_VARIABLE "BENCHGATE_SLICE"
#define BG_ORDER_NAME_VARIABLE "BENCHGATE_SLICE_NAME"

/* Runs nothing, and lists the benchmarks with no metrics. */
#define BG_ORDER_LIST "list"
/*
 * Times the named benchmark for about 100 ms, or one iteration if that is longer. Its stages
 * follow it, as NAME/STAGE with `stage_of`. Each `value` is this process's one sample, and `time`
 * carries the `operations` that were timed singly.
 */
#define BG_ORDER_TIME "time"
/* Counts the named benchmark's use of the heap; where it cannot, a note says why. */
#define BG_ORDER_HEAP "heap"
/* Runs the named benchmark's loop a given number of times, and measures nothing. */
#define BG_ORDER_REPEAT "repeat"
#define BG_ORDER_COUNT_VARIABLE "BENCHGATE_SLICE_COUNT"

#endif
