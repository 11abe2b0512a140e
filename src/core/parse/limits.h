/* These limits bound the input that is accepted. */
#ifndef BG_CORE_PARSE_LIMITS_H
#define BG_CORE_PARSE_LIMITS_H

enum { BG_RESULT_FILE_LIMIT = 64 << 20 }; /* in bytes */
/* A benchmark's metrics and properties are searched linearly, so their number is limited. */
enum { BG_MOST_FIELDS = 500 };

#endif
