#include "cli/console.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/util/file.h"
#include "core/util/unicode.h"

int bg_emit(const char *path, const bg_text *text, bg_error *err)
{
    if (!bg_equal(path, "-"))
        return bg_file_replace(text->arena, path, bg_text_bytes(text), err);
    if (fwrite(bg_text_string(text), 1, text->size, stdout) < text->size || fflush(stdout) != 0)
        return bg_fail(err, "cannot write to standard output: %s; check where it leads",
                       strerror(errno));
    return 0;
}

int bg_emit_all(const bg_arguments *arguments, bg_option option, const bg_text *text, bg_error *err)
{
    BG_EACH(const char *, path, arguments->values[option])
        if (bg_emit(*path, text, err) < 0)
            return -1;
    return 0;
}

static bg_strings output_paths(const bg_arguments *arguments)
{
    bg_strings paths = {0};
    for (size_t option = BG_OPTION_JUNIT; option <= BG_OPTION_HTML; option++)
        BG_EACH(const char *, path, arguments->values[option])
            BG_PUSH(arguments->arena, &paths, *path);
    return paths;
}

static bool is_operand(const bg_arguments *arguments, const char *place)
{
    BG_EACH(const char *, operand, arguments->operands)
        if (bg_exists(*operand) && bg_equal(bg_path_resolve(arguments->arena, *operand), place))
            return true;
    return false;
}

int bg_check_clashes(const bg_arguments *arguments, bg_error *err)
{
    bg_arena *arena = arguments->arena;
    bg_strings paths = output_paths(arguments), seen = {0};
    BG_EACH(const char *, path, paths) {
        const char *place =
            bg_equal(*path, "-") ? "standard output" : bg_path_resolve(arena, *path);
        if (bg_equal(place, "/dev/null"))
            continue;
        if (bg_strings_have(seen, place))
            return bg_fail(err, "two reports would go to %s; give each a file of its own", place);
        if (is_operand(arguments, place))
            return bg_fail(err, "a report would replace %s, which is to be read; name another file",
                           *path);
        BG_PUSH(arena, &seen, place);
    }
    return 0;
}

int bg_check_outputs(const bg_arguments *arguments, bg_error *err)
{
    bg_strings paths = output_paths(arguments);
    BG_EACH(const char *, path, paths)
        if (!bg_equal(*path, "-") && bg_file_check_writable(arguments->arena, *path, err) < 0)
            return -1;
    return 0;
}

FILE *bg_text_stream(const bg_arguments *arguments)
{
    bg_strings paths = output_paths(arguments);
    return bg_strings_have(paths, "-") || bg_strings_have(paths, "/dev/stdout") ? stderr : stdout;
}

bg_style bg_style_for(const bg_arguments *arguments)
{
    int fd = fileno(bg_text_stream(arguments));
    const char *no_colour = getenv("NO_COLOR");
    struct winsize window = {0};
    ioctl(fd, TIOCGWINSZ, &window);
    return (bg_style){
        .colour = isatty(fd) && !(no_colour && *no_colour) && !bg_equal(getenv("TERM"), "dumb"),
        .verbose = bg_option_value(arguments, BG_OPTION_VERBOSE) != NULL,
        .width = window.ws_col,
    };
}

void bg_print_line(const bg_arguments *arguments, const char *line)
{
    fprintf(bg_text_stream(arguments), "%s\n", bg_printable(arguments->arena, line));
}

void bg_print_diagnostic(bg_arena *arena, const char *level, const char *message)
{
    fflush(stdout);
    bg_strings lines = bg_split(arena, message, '\n');
    fprintf(stderr, "benchgate: %s: ", level);
    BG_EACH(const char *, line, lines)
        fprintf(stderr, "%s%s\n", line == lines.items ? "" : "  ", bg_printable(arena, *line));
}
