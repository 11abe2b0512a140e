/* What the readers of our own files share. */
#ifndef BG_IMPORT_OWN_H
#define BG_IMPORT_OWN_H

#include "import/json.h"

bg_properties bg_get_properties(bg_reader *reader, const cJSON *object, const char *key);

#endif
