#include "output/report/report.h"

static const bg_report_format formats[] = {
    {"junit", bg_write_junit},       {"tap", bg_write_tap},   {"json", bg_write_json},
    {"markdown", bg_write_markdown}, {"html", bg_write_html},
};

const bg_report_format *bg_report_format_find(const char *name)
{
    for (size_t i = 0; i < BG_COUNT(formats); i++)
        if (bg_equal(formats[i].name, name))
            return &formats[i];
    return NULL;
}
