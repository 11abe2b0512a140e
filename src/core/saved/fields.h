/* Reads the fields that baselines, acceptances and reports have in common. */
#ifndef BG_CORE_SAVED_FIELDS_H
#define BG_CORE_SAVED_FIELDS_H

#include "core/parse/json.h"

/* Parses one of our own files with bg_parse_json(), and checks it with bg_check_saved(). */
cJSON *bg_parse_saved(bg_parser *parser, bg_bytes text, const char *format, int version);
/* Fails unless the file says that it is of `format`, and of `version` or an older one. */
void bg_check_saved(bg_parser *parser, const cJSON *root, const char *format, int version);

bg_properties bg_get_properties(bg_parser *parser, const cJSON *object, const char *key);
/* These read what bg_machine_write() and bg_percentiles_write() put into `object`. */
bg_machine bg_get_machine(bg_parser *parser, const cJSON *object);
bg_percentiles bg_get_percentiles(bg_parser *parser, const cJSON *object);
/* Reads the member "better", and returns `usual` if it is absent. */
bool bg_get_higher_is_better(bg_parser *parser, const cJSON *object, bool usual);

/* These read a run file in pieces, since one that a command prints may be cut off. */
void bg_read_run_fields(bg_run *run, bg_parser *parser, const cJSON *root);
void bg_read_measurement(bg_run *run, bg_parser *parser, const cJSON *object);

#endif
