/*
 * Keeps secrets out of all that the gate writes. Every escaper of text calls bg_mask(). So does
 * whatever cuts text short or reads a result's name, since afterwards it would be too late.
 * A process has one environment, so it has one set of secrets.
 */
#ifndef BG_CORE_UTIL_SECRETS_H
#define BG_CORE_UTIL_SECRETS_H

#include "core/util/text.h"

/* Learns the environment's secrets. Programs on the C library never call it, and mask nothing. */
void bg_secrets_begin(bg_arena *arena, char *const *environment);
/* Learns from NAME=VALUE: the value if the name marks it as secret, and any URL's password. */
void bg_secrets_learn(const char *setting);
/* Never masks a name from a suite: it is committed anyway, and results are looked up by it. */
void bg_secrets_exempt(const char *name);

/* Returns the values that are masked. */
bg_strings bg_secret_values(void);
/* Returns the variables that hold secrets, as NAME=VALUE. */
bg_strings bg_secret_settings(void);

/* Replaces each secret, and each password in a URL, with ***. A NULL text gives NULL. */
const char *bg_mask(bg_arena *arena, const char *text);

#endif
