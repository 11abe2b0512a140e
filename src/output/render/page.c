#include "output/render/page.h"

#include <math.h>

#include "core/util/version.h"
#include "os/embed.h"
#include "output/render/xml.h"

BG_EMBED(style_sheet, "src/output/render/page.css")

void bg_page_open(bg_page page, const char *title)
{
    bg_text_addf(page.out,
                 "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<meta http-equiv=\"Content-Security-Policy\" "
                 "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                 "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n",
                 bg_xml(page.arena, title), style_sheet().data);
}

void bg_page_close(bg_page page)
{
    bg_text_add(page.out, "</main>\n<footer>benchgate " BG_VERSION "</footer>\n</body>\n</html>\n");
}

void bg_page_element(bg_page page, const char *tag, const char *style, const char *text)
{
    text = text ? bg_xml(page.arena, text) : "";
    if (style)
        bg_text_addf(page.out, "<%s class=\"%s\">%s</%s>", tag, style, text, tag);
    else
        bg_text_addf(page.out, "<%s>%s</%s>", tag, text, tag);
}

void bg_page_list(bg_page page, const char *style, bg_strings items)
{
    if (!items.count)
        return;
    bg_text_addf(page.out, "<ul class=\"%s\">", style);
    BG_EACH(const char *, item, items)
        bg_page_element(page, "li", NULL, *item);
    bg_text_add(page.out, "</ul>\n");
}

void bg_page_block(bg_page page, bg_strings lines)
{
    if (lines.count)
        bg_page_element(page, "pre", NULL, bg_join(page.arena, lines, "\n"));
}

void bg_scale_include(bg_scale *scale, double value)
{
    if (isfinite(value))
        *scale = (bg_scale){fmin(scale->low, value), fmax(scale->high, value)};
}

double bg_scale_place(bg_scale scale, double value)
{
    if (!(scale.high > scale.low))
        return 50;
    return fmin(100, fmax(0, 100 * ((value - scale.low) / (scale.high - scale.low))));
}
