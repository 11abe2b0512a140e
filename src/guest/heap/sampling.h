/* In a profiled run, shows the gate where some of the blocks are allocated and freed. */
#ifndef BG_GUEST_HEAP_SAMPLING_H
#define BG_GUEST_HEAP_SAMPLING_H

/* Starts sampling if BG_PROFILE_VARIABLE asks for a profile of the heap. */
void bg_start_sampling(void);

#endif
