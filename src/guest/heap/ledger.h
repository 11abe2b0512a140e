/*
 * The shared memory in which a command's processes keep their tallies, so that nothing is lost
 * however they end. Every start of a program is announced, and every program that loads the counter
 * registers: an announcement that nobody answers reveals a program that went uncounted.
 */
#ifndef BG_GUEST_HEAP_LEDGER_H
#define BG_GUEST_HEAP_LEDGER_H

#include <stdalign.h>

#include "guest/heap/counter.h"

/* This variable holds the path of the ledger's file. */
#define BG_LEDGER_VARIABLE "BENCHGATE_HEAP_LEDGER"

typedef enum {
    BG_ENTRY_VOID,    /* an unfinished entry, or an exec that failed */
    BG_ENTRY_PROGRAM, /* a program that loaded the counter */
    BG_ENTRY_FORK,    /* a forked copy of such a program */
    BG_ENTRY_EXEC,    /* an exec, announced before its program registers */
    BG_ENTRY_SPAWN,   /* a spawn, whose program may have registered already */
} bg_entry_kind;

typedef struct {
    alignas(64) bg_tally tally;
    int32_t pid;
    uint8_t kind, obstacle;
    bool wrapper;  /* The process is a shell that was given a command with -c. */
    bool replaced; /* An exec replaced the program, so what it held was not leaked. */
    bool stripped; /* The announced program's environment lacks the counter. */
    char name[63];
} bg_ledger_entry;

enum { BG_LEDGER_ENTRIES = 1 << 16 };

typedef struct {
    _Atomic uint32_t claimed; /* the number of entries asked for, which may exceed the room */
    bg_ledger_entry entries[BG_LEDGER_ENTRIES];
} bg_ledger;

#endif
