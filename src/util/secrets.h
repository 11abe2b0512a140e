/*
 * Keeps secrets out of all that the gate writes. Every escaper of text calls bg_mask(). So does
 * whatever cuts text short or reads a result's name, since afterwards it would be too late.
 * A process has one environment, so it has one set of secrets.
 */
#ifndef BG_UTIL_SECRETS_H
#define BG_UTIL_SECRETS_H

#include "util/text.h"

/* Starts afresh. Until then nothing is masked, as in programs on the C library. */
void bg_secrets_begin(bg_arena *arena, char *const *environment);
/* Learns from NAME=VALUE: the value if the name marks it as secret, and any URL's password. */
void bg_secrets_learn(const char *setting);
/* A name from a suite is committed, so no part of it is a secret. Results and policies go by it. */
void bg_secrets_exempt(const char *name);

/* The values that are masked. */
bg_strings bg_secret_values(void);
/* The variables that they come from, as NAME=VALUE. */
bg_strings bg_secret_settings(void);

/* With *** for each secret and for each password in a URL. NULL stays NULL. */
const char *bg_mask(bg_arena *arena, const char *text);

#endif
