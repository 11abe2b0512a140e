#include "output/render/terminal.h"

#include <string.h>

#include "core/util/unicode.h"
#include "output/render/wording.h"

enum {
    USUAL_WIDTH = 100,
    GAP = 2,
    NARROWEST_NAME = 16,
    NARROWEST_NAME_IN_LOG = 32,
    NARROWEST_PROSE = 30
};

struct bg_grid_line {
    enum { ROW, SPAN, REMARK, OUTPUT } kind;
    bg_cell *cells; /* a row's cells */
    bg_cell text;   /* the text of any line but a row */
    bg_cell label;  /* a span's first cell */
};

/* Widths go by Unicode block, since wcwidth() would make the layout depend on the locale. */
static size_t character_width(uint32_t character)
{
    static const struct {
        uint32_t first, last;
        size_t width;
    } blocks[] = {
        {0x0300, 0x036F, 0},   {0x0591, 0x05BD, 0},   {0x064B, 0x065F, 0},   {0x1100, 0x115F, 2},
        {0x1160, 0x11FF, 0},   {0x1AB0, 0x1AFF, 0},   {0x1DC0, 0x1DFF, 0},   {0x200B, 0x200F, 0},
        {0x2060, 0x2064, 0},   {0x20D0, 0x20FF, 0},   {0x231A, 0x231B, 2},   {0x26A1, 0x26A1, 2},
        {0x2705, 0x2705, 2},   {0x2728, 0x2728, 2},   {0x274C, 0x274C, 2},   {0x2B50, 0x2B50, 2},
        {0x2E80, 0x3098, 2},   {0x3099, 0x309A, 0},   {0x309B, 0xA4CF, 2},   {0xAC00, 0xD7A3, 2},
        {0xF900, 0xFAFF, 2},   {0xFE00, 0xFE0F, 0},   {0xFE20, 0xFE2F, 0},   {0xFE30, 0xFE6F, 2},
        {0xFEFF, 0xFEFF, 0},   {0xFF01, 0xFF60, 2},   {0xFFE0, 0xFFE6, 2},   {0x1F300, 0x1F64F, 2},
        {0x1F680, 0x1F6FF, 2}, {0x1F7E0, 0x1F7EB, 2}, {0x1F900, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2},
    };
    for (size_t i = 0; i < BG_COUNT(blocks) && character >= blocks[i].first; i++)
        if (character <= blocks[i].last)
            return blocks[i].width;
    return 1;
}

size_t bg_display_width(const char *string)
{
    size_t width = 0;
    while (*string)
        width += character_width(bg_utf8_next(&string));
    return width;
}

static bg_cell printable(const bg_terminal *terminal, bg_cell cell)
{
    return (bg_cell){cell.text ? bg_printable(terminal->arena, cell.text) : "", cell.colour};
}

static void paint(const bg_terminal *terminal, bg_cell cell)
{
    static const char *const codes[] = {
        [BG_BOLD] = "1", [BG_DIM] = "2", [BG_RED] = "1;31", [BG_YELLOW] = "33", [BG_GREEN] = "32",
    };
    if (terminal->style.colour && cell.colour != BG_PLAIN && *cell.text)
        bg_text_addf(terminal->out, "\033[%sm%s\033[0m", codes[cell.colour], cell.text);
    else
        bg_text_add(terminal->out, cell.text);
}

void bg_terminal_line(const bg_terminal *terminal, size_t indent, bg_cell line)
{
    bg_text_repeat(terminal->out, ' ', indent);
    paint(terminal, printable(terminal, line));
    bg_text_add(terminal->out, "\n");
}

/* Finds the last space before which the text fits in `room`, or else the first space or the end. */
static const char *line_end(const char *text, size_t room)
{
    const char *space = NULL;
    for (size_t width = 0; *text;) {
        if (*text == ' ')
            space = text;
        width += character_width(bg_utf8_next(&text));
        if (width > room && space)
            return space;
    }
    return text;
}

void bg_terminal_paragraph(const bg_terminal *terminal, size_t indent, bg_cell label, bg_cell prose)
{
    label = printable(terminal, label);
    bg_text_repeat(terminal->out, ' ', indent);
    paint(terminal, label);
    indent += bg_display_width(label.text);

    size_t width = terminal->style.width;
    size_t room = width >= indent + NARROWEST_PROSE ? width - indent : SIZE_MAX;
    bg_strings paragraphs = bg_split(terminal->arena, prose.text, '\n');
    size_t margin = 0;
    BG_EACH(const char *, paragraph, paragraphs) {
        const char *rest = bg_printable(terminal->arena, *paragraph);
        do {
            const char *end = line_end(rest, room);
            prose.text = bg_copy_bytes(terminal->arena, rest, (size_t)(end - rest));
            bg_terminal_line(terminal, margin, prose);
            margin = indent;
            rest = end + strspn(end, " ");
        } while (*rest);
    }
}

void bg_grid_row(bg_grid *grid, const bg_cell *cells)
{
    bg_arena *arena = grid->terminal->arena;
    bg_cell *kept = BG_NEW(arena, bg_cell, grid->column_count);
    for (size_t i = 0; i < grid->column_count; i++) {
        kept[i] = printable(grid->terminal, cells[i]);
        size_t width = bg_display_width(kept[i].text);
        if (width > grid->widths[i])
            grid->widths[i] = width;
    }
    BG_PUSH(arena, &grid->lines, (struct bg_grid_line){ROW, .cells = kept});
}

void bg_grid_remark(bg_grid *grid, bg_cell prose)
{
    BG_PUSH(grid->terminal->arena, &grid->lines, (struct bg_grid_line){REMARK, .text = prose});
}

void bg_grid_span(bg_grid *grid, bg_cell first, bg_cell prose)
{
    BG_PUSH(grid->terminal->arena, &grid->lines,
            (struct bg_grid_line){SPAN, .text = prose, .label = first});
}

void bg_grid_output(bg_grid *grid, const char *output)
{
    bg_arena *arena = grid->terminal->arena;
    bg_strings lines = bg_text_lines(arena, output);
    BG_EACH(const char *, line, lines) {
        bg_cell cell = {bg_format(arena, "\u2502%s%s", **line ? " " : "", *line), BG_DIM};
        BG_PUSH(arena, &grid->lines, (struct bg_grid_line){OUTPUT, .text = cell});
    }
}

/* Makes room for the headings, and gives the names what the other columns leave. */
static void settle_widths(bg_grid *grid, size_t names)
{
    size_t others = 0;
    for (size_t i = 0; i < grid->column_count; i++) {
        size_t heading = bg_display_width(grid->columns[i].heading);
        if (grid->widths[i] && heading > grid->widths[i])
            grid->widths[i] = heading;
        if (grid->widths[i] && i != names)
            others += grid->widths[i] + GAP;
    }
    size_t window = grid->terminal->style.width, width = window ? window : USUAL_WIDTH;
    size_t least = window ? NARROWEST_NAME : NARROWEST_NAME_IN_LOG;
    size_t room = width > others + least ? width - others : least;
    if (grid->widths[names] <= room)
        return;

    grid->widths[names] = NARROWEST_NAME;
    BG_EACH(const struct bg_grid_line, line, grid->lines) {
        size_t name = line->kind == ROW ? bg_display_width(line->cells[names].text) : 0;
        if (name <= room && name > grid->widths[names])
            grid->widths[names] = name;
    }
}

static void write_row(const bg_grid *grid, const bg_cell *cells)
{
    bg_text *out = grid->terminal->out;
    size_t start = 0, written = 0;
    for (size_t i = 0; i < grid->column_count; i++) {
        size_t room = grid->widths[i], width = bg_display_width(cells[i].text);
        if (!room)
            continue;
        if (*cells[i].text) {
            size_t at = grid->columns[i].alignment == BG_ALIGN_RIGHT ? start + room - width : start;
            if (written && written + GAP > start) {
                bg_text_add(out, "\n");
                written = 0;
            }
            bg_text_repeat(out, ' ', at - written);
            paint(grid->terminal, cells[i]);
            written = at + width;
        }
        start += room + GAP;
    }
    bg_text_add(out, "\n");
}

static void write_span(const bg_grid *grid, bg_cell label, bg_cell prose)
{
    label.text =
        bg_format(grid->terminal->arena, "%-*s%*s", (int)grid->widths[0], label.text, GAP, "");
    bg_terminal_paragraph(grid->terminal, 0, label, prose);
}

void bg_grid_write(bg_grid *grid)
{
    if (!grid->lines.count)
        return;
    size_t names = 0, indent = GAP;
    while (grid->columns[names].alignment != BG_ALIGN_NAME)
        names++;
    settle_widths(grid, names);
    for (size_t i = 0; i < names; i++)
        indent += grid->widths[i] ? grid->widths[i] + GAP : 0;

    bg_cell headings[BG_GRID_COLUMNS];
    for (size_t i = 0; i < grid->column_count; i++)
        headings[i] = (bg_cell){grid->columns[i].heading, BG_DIM};
    if (grid->widths[names]) /* Spans alone need no headings. */
        write_row(grid, headings);
    BG_EACH(const struct bg_grid_line, line, grid->lines) {
        if (line->kind == ROW)
            write_row(grid, line->cells);
        else if (line->kind == SPAN)
            write_span(grid, line->label, line->text);
        else if (line->kind == REMARK)
            bg_terminal_paragraph(grid->terminal, indent, (bg_cell){0}, line->text);
        else
            bg_terminal_line(grid->terminal, indent, line->text);
    }
    bg_text_add(grid->terminal->out, "\n");
}
