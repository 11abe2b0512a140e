/* What a check has to do: every benchmark of head's and of the base's, and what becomes of it. */
#ifndef BG_GATE_AGENDA_H
#define BG_GATE_AGENDA_H

#include "gate/precedent.h"
#include "gate/session.h"

typedef enum { BG_MEASURE, BG_SKIP, BG_REPORT_MISSING } bg_task;

typedef struct {
    const bg_benchmark *benchmark;
    bg_precedent precedent;
    bg_task task;
    size_t position; /* among all suites' items */
    size_t shard;    /* from 1; 0 in an unsharded check */
} bg_item;

typedef struct {
    bg_source head, base;           /* either may have no file */
    const bg_suite_file *precedent; /* the base's, even under another name; or NULL */
    const char *base_name;          /* under which the base keeps its baselines */
    BG_LIST(bg_item) items;
} bg_chapter;

typedef struct {
    const char *base, *head; /* commits; head's is NULL for the working tree */
    bg_mode mode;            /* outranks the suites', unless unset */
    BG_LIST(bg_chapter) chapters;
    size_t items, to_measure;
    bg_departed departed;
} bg_agenda;

/* Fills in an agenda that has its commits and its mode. */
int bg_agenda_load(bg_agenda *agenda, bg_session *session, bg_error *err);
/* Turns to BG_SKIP the items whose `inputs` did not change. */
int bg_agenda_skip_unchanged(bg_agenda *agenda, const bg_session *session, bg_error *err);
/* Deals the items to shards, identically on every machine, and gives the deal an id. */
int bg_agenda_deal(const char **plan, bg_agenda *agenda, const bg_session *session, size_t shards,
                   bg_error *err);

#endif
