/* A check's report in each format. Writers only append text, so they cannot fail. */
#ifndef BG_OUTPUT_REPORT_REPORT_H
#define BG_OUTPUT_REPORT_REPORT_H

#include "core/model/report.h"
#include "output/render/terminal.h"

void bg_write_junit(bg_text *out, const bg_report *report);
void bg_write_tap(bg_text *out, const bg_report *report);
void bg_write_json(bg_text *out, const bg_report *report);
void bg_write_markdown(bg_text *out, const bg_report *report);
void bg_write_html(bg_text *out, const bg_report *report);

typedef struct {
    const char *name; /* the format's name, which is also its flag: "junit" is --junit */
    void (*write)(bg_text *out, const bg_report *report);
} bg_report_format;

/* Finds "junit", "tap", "json", "markdown" or "html". Returns NULL for any other name. */
const bg_report_format *bg_report_format_find(const char *name);

/* Writes the table for people. The caller prints report->error, on standard error. */
void bg_write_table(bg_text *out, const bg_report *report, bg_style style);

/* Writes GitHub's workflow commands, which annotate the suite's lines. */
void bg_write_annotations(bg_text *out, const bg_report *report);

#endif
