/* Runs a suite against itself, to learn what it can detect on this machine. */
#ifndef BG_COMMANDS_DOCTOR_H
#define BG_COMMANDS_DOCTOR_H

#include "project/session.h"

typedef struct {
    const char *suite, *name;
    const char *error, *output; /* If the benchmark failed, the fields below are unset. */
    const char *unit;
    double value;
    double noise, detectable, threshold; /* fractions of the value */
    double max_time;                     /* the ns that a check may spend on it */
    bg_strings advice;
} bg_diagnosis;

typedef struct {
    const char *machine;
    BG_LIST(bg_diagnosis) diagnoses;
    bg_strings advice; /* advice on the machine as a whole */
} bg_doctor_report;

/* *out holds the diagnoses so far even after an error. */
int bg_doctor(bg_doctor_report *out, bg_session *session, bg_error *err);

#endif
