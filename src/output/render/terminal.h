/* Lays text out for a terminal or a log. Whatever passes through here is made printable. */
#ifndef BG_OUTPUT_RENDER_TERMINAL_H
#define BG_OUTPUT_RENDER_TERMINAL_H

#include "core/util/text.h"

typedef struct {
    bool colour;
    bool verbose; /* Every metric is shown, not only those that bear on the verdict. */
    size_t width; /* the terminal's width, or 0 where there is no terminal */
} bg_style;

typedef enum { BG_PLAIN, BG_BOLD, BG_DIM, BG_RED, BG_YELLOW, BG_GREEN } bg_colour;

typedef struct {
    bg_text *out;
    bg_arena *arena; /* an arena for scratch work */
    bg_style style;
} bg_terminal;

typedef struct {
    const char *text; /* NULL stands for an empty cell. */
    bg_colour colour;
} bg_cell;

/* How many columns a printable string takes. */
size_t bg_display_width(const char *string);

/* Writes `label`, then indented `prose`. Only a terminal wraps it, so logs stay easy to search. */
void bg_terminal_paragraph(const bg_terminal *terminal, size_t indent, bg_cell label,
                           bg_cell prose);
/* Writes a line that is never wrapped, so that it can be copied. */
void bg_terminal_line(const bg_terminal *terminal, size_t indent, bg_cell line);

typedef enum {
    BG_ALIGN_LEFT,
    BG_ALIGN_RIGHT,
    BG_ALIGN_NAME, /* This aligns left, but a cell that is too wide gets a line to itself. */
} bg_alignment;

typedef struct {
    const char *heading;
    bg_alignment alignment;
} bg_column;

enum { BG_GRID_COLUMNS = 12 };

/* Start with a terminal and columns, of which one is BG_ALIGN_NAME. Empty columns are left out. */
typedef struct {
    const bg_terminal *terminal;
    const bg_column *columns;
    size_t column_count;
    BG_LIST(struct bg_grid_line) lines;
    size_t widths[BG_GRID_COLUMNS];
} bg_grid;

void bg_grid_row(bg_grid *grid, const bg_cell *cells);
/* Adds prose under the last row. It may span lines. */
void bg_grid_remark(bg_grid *grid, bg_cell prose);
/* Adds a line that stands for several rows: a first cell, and prose across the other columns. */
void bg_grid_span(bg_grid *grid, bg_cell first, bg_cell prose);
/* Adds what a command printed, under the last row. */
void bg_grid_output(bg_grid *grid, const char *output);
/* Writes the grid and a blank line, or nothing if the grid is empty. */
void bg_grid_write(bg_grid *grid);

#endif
