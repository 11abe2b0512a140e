/* The names of code that Node and the JVM generate, from the map that each writes for `perf`. */
#ifndef BG_MEASURE_PROFILE_PERF_MAP_H
#define BG_MEASURE_PROFILE_PERF_MAP_H

#include "measure/profile/names.h"

/*
 * These options make each runtime write its map, and keep the frame pointers for unwinding. The JVM
 * writes one from JDK 17 on, and lists only compiled methods, so interpreted ones have no names.
 */
#define BG_NODE_OPTIONS "--perf-basic-prof --interpreted-frames-native-stack"
#define BG_JAVA_OPTIONS                                                                       \
    "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit " \
    "-XX:+PreserveFramePointer"

typedef struct bg_perf_map bg_perf_map;

bool bg_writes_perf_map(const char *program);
/* Returns NULL where the process wrote no map. */
bg_perf_map *bg_perf_map_read(bg_arena *scratch, pid_t process);
/* Appends the paths of the map and of the logs that the options made a process write. */
void bg_list_perf_files(bg_strings *out, bg_arena *arena, pid_t process, const char *folder);
/* Returns NULL where the map has no code at the address, or only our own plugin's. */
bg_frame *bg_perf_map_frame(bg_perf_map *map, bg_namer *namer, uint64_t address);

#endif
