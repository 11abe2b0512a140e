/* Go's names end in the number of CPUs unless that is one, and they do not say their package. */
#ifndef BG_HARNESS_GO_NAMES_H
#define BG_HARNESS_GO_NAMES_H

#include "harness/common/reader.h"

/* Notes GOMAXPROCS, unless the names are known to lack it, and adds packages where needed. */
void bg_finish_go_names(bg_import *import, bool lacks_suffix);

#endif
