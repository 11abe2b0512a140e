/* This is the one place that states the version. */
#ifndef BG_CORE_UTIL_VERSION_H
#define BG_CORE_UTIL_VERSION_H

/* The Makefile reads this line. */
#define BG_VERSION "1.0.0"

#endif
