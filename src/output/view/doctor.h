/* Writes what `doctor` found, for people or as JSON. */
#ifndef BG_OUTPUT_VIEW_DOCTOR_H
#define BG_OUTPUT_VIEW_DOCTOR_H

#include "commands/doctor.h"
#include "output/render/terminal.h"

void bg_write_checkup(bg_text *out, const bg_doctor_report *checkup, bg_style style);
void bg_write_checkup_json(bg_text *out, const bg_doctor_report *checkup, const char *error);

#endif
