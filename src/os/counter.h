/* The CPU's own count of the instructions that a program executes outside the kernel. */
#ifndef BG_OS_COUNTER_H
#define BG_OS_COUNTER_H

#include <stdbool.h>
#include <sys/types.h>

/* Many virtual machines have no counter, and many systems let no user read it. */
bool bg_cpu_counts_instructions(void);
/* Counts a stopped process and its descendants from its next exec. Returns a descriptor or -1. */
int bg_instruction_counter_open(pid_t process);
/* Returns the count, or NaN where the counter was shared with others for part of the time. */
double bg_instruction_counter_close(int counter);

#endif
