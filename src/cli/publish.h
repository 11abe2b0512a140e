/* Writes the reports, which is the last step of every command that judges. */
#ifndef BG_CLI_PUBLISH_H
#define BG_CLI_PUBLISH_H

#include "cli/options.h"
#include "core/model/report.h"

/*
 * Sets the report's final status, and writes each file that the options ask for. One that cannot be
 * written does not stop the others. Returns the exit code; or -1, where *err names every file that
 * could not be written.
 */
int bg_publish_files(const bg_arguments *arguments, bg_report *report, bg_error *err);
/* Does as bg_publish_files(), then prints the table and writes GitHub's summary and annotations. */
int bg_publish(const bg_arguments *arguments, bg_report *report, bg_error *err);

#endif
