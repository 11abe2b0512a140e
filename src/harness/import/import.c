/* Detects which format a text is in, and feeds it records or lines. */
#include "harness/import/import.h"

#include <string.h>

#include "core/parse/document.h"
#include "core/util/file.h"
#include "harness/common/reader.h"
#include "harness/common/rules.h"
#include "harness/import/directions.h"
#include "harness/import/places.h"
#include "harness/import/repeats.h"
#include "harness/table.h"

typedef struct {
    bg_import import;
    bg_bytes text;
    const bg_harness *named;    /* the format that the user named, or NULL */
    const bg_harness *detected; /* the format being read, or NULL until one is detected */
    const bg_harness *other;    /* another format that some of the text is in, or NULL */
    const char *syntax_error;   /* where JSON first goes wrong, or NULL */
    bool is_all_json;           /* The text is one sound JSON value, in no format of ours. */
    const char *counted;        /* the place up to which `line` has counted */
    size_t line;
} import_state;

/*
 * Whether to read text that was detected as `format`. One input has one format: the one that the
 * user named, or else the first that is detected.
 */
static bool select_format(import_state *state, const bg_harness *format)
{
    const bg_harness *wanted = state->named ? state->named : state->detected;
    if (wanted ? format != wanted : format->reader->ambiguity != NULL) {
        state->other = state->other ? state->other : format;
        return false;
    }
    if (!state->detected)
        state->import.state = bg_alloc(state->import.scratch, 1, format->reader->state_size);
    state->detected = format;
    state->import.origin.samples_are_processes = format->times_commands;
    return true;
}

static const bg_harness *detect_json_format(const import_state *state, const cJSON *header,
                                            const cJSON *record)
{
    if (state->named && state->named->reader->detect_json &&
        state->named->reader->detect_json(header, record))
        return state->named;
    BG_EACH_HARNESS(each)
        if (each->reader->detect_json && each->reader->detect_json(header, record))
            return each;
    return NULL;
}

/* Sets the line number for errors to that of `at`. Calls must move forward through the text. */
static void set_error_line(import_state *state, const char *at)
{
    const char *next = state->counted;
    for (; (next = memchr(next, '\n', (size_t)(at - next))); next++)
        state->line++;
    state->counted = at;
    state->import.parser->line = state->line;
    state->import.parser->subject = NULL;
}

static void read_record(import_state *state, const cJSON *record)
{
    if (!state->detected->reader->allows_duplicate_keys)
        bg_check_keys(state->import.parser, record);
    if (state->detected->reader->read_record && !state->import.parser->failed)
        state->detected->reader->read_record(&state->import, record);
}

static void read_document(import_state *state, bg_document *document)
{
    bg_parser *parser = state->import.parser;
    set_error_line(state, document->start);
    state->import.origin.run++;
    if (document->header)
        bg_check_keys(parser, document->header);
    if (state->detected->reader->read_header &&
        (document->has_list || !document->error_at || !state->detected->reader->read_record))
        state->detected->reader->read_header(&state->import, document->header);
    if (!document->has_list && !document->error_at)
        read_record(state, document->header);

    for (size_t i = 0; i < document->records.count && !parser->failed; i++) {
        cJSON *record = bg_parse_record(document, i);
        if (!record)
            break;
        set_error_line(state, document->records.items[i].data);
        state->import.position = i;
        read_record(state, record);
        cJSON_Delete(record);
    }
}

static bool is_wanted(import_state *state, bg_document *document)
{
    cJSON *first = document->records.count ? bg_parse_record(document, 0) : NULL;
    const bg_harness *format =
        detect_json_format(state, document->header, document->has_list ? first : document->header);
    cJSON_Delete(first);
    return format && select_format(state, format);
}

static bool starts_line(bg_bytes text, const char *at)
{
    while (at > text.data && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == text.data || at[-1] == '\n';
}

static void read_json(import_state *state)
{
    bg_bytes rest = state->text;
    for (bool found = true; found && !state->import.parser->failed;) {
        bg_arena *scratch = bg_arena_child(state->import.scratch);
        bg_document document = {0};
        found = bg_next_document(&document, scratch, &rest);
        bool wanted = found && is_wanted(state, &document);
        if (wanted)
            read_document(state, &document);
        /* JSON that breaks too early to be recognised may still have been a result. */
        if (document.error_at && !state->syntax_error &&
            (wanted || starts_line(state->text, document.start)))
            state->syntax_error = document.error_at;
        cJSON_Delete(document.header);
        bg_arena_free(scratch);
    }
}

/*
 * If no object closes after the syntax error, the text was cut off there. Otherwise it is corrupt.
 */
static void report_syntax_error(import_state *state)
{
    if (state->detected && !strchr(state->syntax_error, '}'))
        bg_mark_cut_off(&state->import);
    else if (!strchr(state->syntax_error, '}'))
        bg_reject(state->import.parser, "the JSON is cut off before its first complete result; "
                                        "see why the harness stopped, and run it again");
    else
        bg_reject_syntax(state->import.parser, state->text, state->syntax_error);
}

/* A detector may cut its line into words, so it gets a copy. */
static bool line_is_in(const bg_harness *format, const char *line, char *copy)
{
    return format && format->reader->detect_line &&
           format->reader->detect_line(memcpy(copy, line, strlen(line) + 1));
}

static void detect_text(import_state *state, const char *text, char *copy)
{
    char *rest = bg_copy(state->import.scratch, text);
    for (const char *line; !state->detected && (line = bg_next_line(&rest));) {
        if (line_is_in(state->named, line, copy))
            select_format(state, state->named);
        BG_EACH_HARNESS(each)
            if (!state->detected && line_is_in(each, line, copy))
                select_format(state, each);
    }
}

/* "Running benches/parse.rs (target/release/deps/parse-0a1b)" names the results' source. */
static void read_cargo_line(import_state *state, const char *line, char *copy)
{
    bg_import *import = &state->import;
    const char *program = bg_after(bg_skip_blanks(line), "Running ") ? strstr(line, "deps") : NULL;
    const char *hash = program ? strrchr(program, '-') : NULL;
    if (hash) {
        for (program = hash; program > line && !strchr("/\\", program[-1]);)
            program--;
        const char *name = bg_copy_bytes(import->scratch, program, (size_t)(hash - program));
        bg_property_set(import->arena, &import->context, (bg_property){BG_SOURCE, name, false});
        /* Two packages may each have a target of this name, and only the hashes differ. */
        import->origin.program = bg_copy(import->scratch, program);
    }
    BG_EACH_HARNESS(each)
        if (!state->other && each->reader->from_cargo && each != state->detected &&
            line_is_in(each, line, copy))
            state->other = each;
}

static void read_lines(import_state *state, const char *text)
{
    bg_parser *parser = state->import.parser;
    bg_arena *scratch = state->import.scratch;
    text = bg_replace(scratch, text, "\u00a0", " "); /* Web pages have no-break spaces. */
    char *rest = bg_copy(scratch, text), *copy = BG_NEW(scratch, char, strlen(text) + 1);
    detect_text(state, text, copy);
    if (!state->detected)
        return;

    state->other = NULL; /* Any JSON that was seen belongs to log lines. */
    parser->line = 0;
    for (char *line; !parser->failed && (line = bg_next_line(&rest));) {
        if (state->detected->reader->from_cargo)
            read_cargo_line(state, line, copy);
        parser->line++;
        parser->subject = NULL;
        const bg_result_reader *reader = state->detected->reader;
        bool ends_run = !reader->counts_runs && line_is_in(state->detected, line, copy);
        reader->read_line(&state->import, line, !rest);
        state->import.origin.run += ends_run;
    }
}

static const bg_harness *format_by_marker(const char *text)
{
    BG_EACH_HARNESS(each)
        if (each->reader->marker && strstr(text, each->reader->marker))
            return each;
    return NULL;
}

static bool starts_with_json(bg_bytes text, bool and_ends)
{
    cJSON *value = cJSON_ParseWithLengthOpts(text.data, text.size + 1, NULL, and_ends);
    bool parsed = value != NULL;
    cJSON_Delete(value);
    return parsed;
}

static void explain_nothing_found(import_state *state)
{
    bg_parser *parser = state->import.parser;
    const bg_harness *other = state->other;
    const bg_harness *likely = state->named ? state->named : format_by_marker(state->text.data);
    const char *start = state->text.data + strspn(state->text.data, " \t\n");

    if (!*start)
        bg_reject(parser, "it is empty; %s",
                  likely ? likely->reader->advice : "run the harness again");
    if (other && other->reader->ambiguity)
        bg_reject(parser, "%s", other->reader->ambiguity);
    if (other && state->named)
        bg_reject(parser, "these are %s results, not %s; name that format instead", other->name,
                  state->named->name);
    if (state->syntax_error && !state->is_all_json && !format_by_marker(start))
        report_syntax_error(state);
    if (*start == '{' && !starts_with_json(state->text, false))
        cJSON_Delete(bg_parse_json(parser, state->text));
    if (likely)
        bg_reject(parser, "no %s results that benchgate can read are in it; %s", likely->name,
                  likely->reader->advice);
    bg_reject(parser, "%sno benchmark results are in it, in any of the formats %s; check the file",
              state->is_all_json ? "it is valid JSON, but " : "",
              bg_join(state->import.scratch, bg_harness_names(state->import.scratch), ", "));
}

static void finish_import(import_state *state)
{
    bg_import *import = &state->import;
    if (state->detected->reader->finish && !import->parser->failed)
        state->detected->reader->finish(import);
    if (!state->detected->reader->is_complete && !import->parser->failed)
        bg_finish_measurements(import);
    if (state->detected->reader->declares_work)
        BG_EACH(bg_measurement, measurement, import->run->measurements)
            bg_note_work(import, measurement, BG_TIME, false);
    import->run->is_empty |=
        !import->run->measurements.count && !import->run->cut_off && !import->parser->failed;
    if (!import->run->measurements.count)
        bg_reject(import->parser, "%s",
                  import->run->cut_off
                      ? "it is cut off before its first complete result; run the harness again"
                      : "it holds no benchmark's results; check the harness's filter");
}

static void read_text(import_state *state, bg_bytes text)
{
    bg_import *import = &state->import;
    state->text = bg_replace_non_finite(import->scratch, text);
    state->counted = state->text.data;
    state->line = 1;
    read_json(state);
    bool is_json = state->detected != NULL;
    /* A string in somebody's JSON may look like a line of results. */
    state->is_all_json = !is_json && starts_with_json(state->text, true);
    if (!is_json && !state->is_all_json)
        read_lines(state, text.data);

    import->parser->line = 0;
    import->parser->subject = NULL;
    if (is_json && state->syntax_error)
        report_syntax_error(state);
    if (state->detected && state->other && !state->named)
        bg_warn(import, bg_format(import->scratch, "its %s results were read, but not those in %s",
                                  state->detected->name, state->other->name));
    if (state->detected)
        finish_import(state);
    else
        explain_nothing_found(state);
}

void bg_mark_redundant(bg_run *run)
{
    BG_EACH_HARNESS(each)
        if (each->rules && each->rules->mark_redundant)
            BG_EACH(const bg_measurement, measurement, run->measurements)
                each->rules->mark_redundant(measurement);
}

static bg_import begin(bg_run *out, bg_parser *parser)
{
    *out = (bg_run){0};
    return (bg_import){.parser = parser,
                       .run = out,
                       .arena = parser->arena,
                       .scratch = bg_arena_child(parser->arena)};
}

/*
 * A check measures results that have one name in pairs, so it loses nothing by keeping them apart.
 * To join two benchmarks by mistake would hide a change in one.
 */
static int end(bg_import *import, const bg_harness_output *output)
{
    if (!import->parser->failed) {
        bg_join_runs(import, !output->benchmark->name);
        bg_name_by_places(import, output->root);
    }
    bg_mark_redundant(import->run);
    bg_arena_free(import->scratch);
    return import->parser->failed ? -1 : 0;
}

/* An invalid byte in a unit, such as Latin-1's "µs", would turn a time into an unknown metric. */
static void report_invalid_bytes(bg_import *import, const char *warning)
{
    bg_parser *parser = import->parser;
    BG_EACH(const bg_measurement, each, import->run->measurements)
        BG_EACH(const bg_metric, metric, each->metrics)
            if (strstr(metric->unit, "\uFFFD"))
                bg_reject(parser, "the unit of '%.200s' cannot be read", each->name);
    if (parser->failed)
        bg_error_set(parser->err, "%s; %s", parser->err->message, warning);
    else
        bg_warn(import, warning);
}

/* For a file that the user named, the benchmark has no name, and perhaps no harness. */
static void read_input(import_state *state, bg_bytes text, const bg_benchmark *benchmark)
{
    bg_import *import = &state->import;
    bg_parser *parser = import->parser;
    const bg_harness *named = state->named = benchmark->harness;
    import->exit_codes = benchmark->exit_codes;
    import->figures = benchmark->figures;
    import->is_for_suite = benchmark->name != NULL;
    const char *warning;
    bg_error why;
    if (bg_clean_text(&text, &warning, import->scratch, &why) < 0)
        bg_reject(parser, "%s", why.message);
    bg_check_conflict_markers(parser, text);
    import->run->is_empty = !text.size;
    if (!parser->failed && named && named->reader->read_text)
        named->reader->read_text(import, text);
    else if (!parser->failed)
        read_text(state, text);
    if (warning)
        report_invalid_bytes(import, warning);
}

static int import_text(bg_run *out, bg_arena *arena, const bg_harness_output *output,
                       const char *origin, bg_error *err)
{
    if (output->printed.size > BG_RESULT_FILE_LIMIT)
        return bg_fail(err, "%s is over the limit of %d MiB; split it into smaller files", origin,
                       BG_RESULT_FILE_LIMIT >> 20);
    bg_parser parser = {.arena = arena, .origin = origin, .err = err};
    import_state state = {.import = begin(out, &parser)};
    read_input(&state, output->printed, output->benchmark);
    return end(&state.import, output);
}

int bg_import_text(bg_run *out, bg_arena *arena, bg_bytes text, const char *format,
                   const char *origin, bg_error *err)
{
    bg_benchmark benchmark = {0};
    if (bg_find_harness(&benchmark.harness, arena, format, err) < 0)
        return -1;
    return import_text(out, arena, &(bg_harness_output){&benchmark, .printed = text}, origin, err);
}

static void adopt_results(bg_import *all, const bg_import *one, const char *place)
{
    all->origin.run++;
    for (size_t i = 0; i < one->origins.count; i++) {
        bg_origin origin = one->origins.items[i];
        origin.name = bg_copy(all->scratch, origin.name);
        origin.key = bg_copy(all->scratch, origin.key);
        origin.path = origin.path ? bg_copy(all->scratch, origin.path) : place;
        if (origin.program)
            origin.program = bg_format(all->scratch, "%s\n%s", place, origin.program);
        origin.run += all->origin.run;
        bg_adopt_measurement(all, &one->run->measurements.items[i], origin);
    }
    all->origin.run += one->origin.run;
    if (one->run->cut_off)
        all->run->cut_off = bg_format(all->arena, "%s: %s", one->parser->origin, one->run->cut_off);
    if (!all->run->machine.name)
        all->run->machine = one->run->machine;
    all->run->announces_rows |= one->run->announces_rows;
    BG_EACH(const char *, warning, one->run->warnings)
        BG_PUSH(all->arena, &all->run->warnings, *warning);
}

/* Logs and pages lie beside the reports, and are passed over. Damaged JSON may have been one. */
static void read_report(bg_import *all, const char *path, const char *place,
                        const bg_benchmark *benchmark)
{
    bg_error why;
    bg_run run;
    bg_bytes text;
    bg_parser parser = {.arena = all->arena, .origin = path, .err = &why};
    import_state state = {.import = begin(&run, &parser)};
    parser.failed = bg_file_read(&text, state.import.scratch, path, BG_RESULT_FILE_LIMIT, &why) < 0;
    if (!parser.failed)
        read_input(&state, text, benchmark);
    bool is_damaged =
        state.detected ? !run.is_empty : bg_ends_with(path, ".json") && !state.is_all_json;
    bool is_unnamed = !state.named && state.other && state.other->reader->ambiguity;
    if (!parser.failed)
        adopt_results(all, &state.import, place);
    else if (is_damaged || is_unnamed)
        all->parser->failed = bg_fail(all->parser->err, "%s", why.message) < 0;
    bg_arena_free(state.import.scratch);
}

/* Files whose paths differ only in their digits hold runs, and so share the first one's place. */
static size_t read_reports(bg_import *all, const bg_harness_output *output)
{
    bg_arena *scratch = all->scratch;
    const char *folder =
        bg_format(scratch, "%s%s", output->path, bg_ends_with(output->path, "/") ? "" : "/");
    bg_strings files = {0};
    bg_files_under(&files, scratch, folder);
    bg_map first_of_kind = {0};
    size_t stale = 0;
    for (size_t i = 0; i < files.count && !all->parser->failed; i++) {
        const char *kind = bg_remove_all(bg_copy(scratch, files.items[i]), "0123456789");
        size_t first = i;
        if (bg_is_stale(files.items[i], output->not_before)) {
            stale++;
            continue;
        }
        if (!bg_map_get(&first_of_kind, kind, &first))
            bg_map_put(scratch, &first_of_kind, kind, first);
        const char *place = files.items[first] + strlen(folder);
        read_report(all, files.items[i], place + (*place == '/'), output->benchmark);
    }
    return stale;
}

static int import_folder(bg_run *out, bg_arena *arena, const bg_harness_output *output,
                         bg_error *err)
{
    const bg_harness *named = output->benchmark->harness;
    bg_parser parser = {.arena = arena, .origin = output->path, .err = err};
    bg_import import = begin(out, &parser);
    size_t stale = 0;
    BG_EACH_HARNESS(each)
        if (each->reader->read_folder && (!named || named == each))
            stale += each->reader->read_folder(&import, output->path, output->not_before);
    bg_finish_measurements(&import);
    if (!out->measurements.count && !stale && !parser.failed)
        stale = read_reports(&import, output);

    parser.origin = output->path;
    parser.subject = NULL;
    if (!out->measurements.count && stale)
        bg_reject(&parser,
                  "every result in it is stale, left by an earlier run; check that this is "
                  "where the command writes");
    if (!out->measurements.count)
        bg_reject(&parser, "no file in this folder holds %s results; name one file to see why",
                  named ? named->name : "benchmark");
    return end(&import, output);
}

static int read_output(bg_run *out, bg_arena *arena, bg_harness_output output, bg_error *err)
{
    const char *path = output.path;
    if (!path)
        return import_text(out, arena, &output, "its output", err);
    if (bg_is_folder(path))
        return import_folder(out, arena, &output, err);
    if (bg_is_stale(path, output.not_before))
        return bg_fail(err, "%s is stale, left by an earlier run; check that the command writes it",
                       path);
    bg_arena *scratch = bg_arena_child(arena);
    int rc = bg_file_read(&output.printed, scratch, path, BG_RESULT_FILE_LIMIT, err);
    if (rc == 0)
        rc = import_text(out, arena, &output, path, err);
    bg_arena_free(scratch);
    return rc;
}

int bg_import_output(bg_run *out, bg_arena *arena, const bg_harness_output *output, bg_error *err)
{
    if (read_output(out, arena, *output, err) < 0)
        return -1;
    return bg_set_directions(out, arena, output->benchmark, err);
}

int bg_import_operand(bg_run *out, bg_arena *arena, const char *path, const char *format,
                      bg_error *err)
{
    bg_benchmark benchmark = {0};
    bg_harness_output output = {&benchmark, .path = path};
    if (bg_find_harness(&benchmark.harness, arena, format, err) < 0)
        return -1;
    bool piped = bg_equal(path, "-");
    if (!piped && bg_is_folder(path))
        return import_folder(out, arena, &output, err);
    bg_arena *scratch = bg_arena_child(arena);
    int rc = bg_operand_read(&output.printed, scratch, path, BG_RESULT_FILE_LIMIT, err);
    if (rc == 0)
        rc = import_text(out, arena, &output, piped ? BG_STANDARD_INPUT : path, err);
    bg_arena_free(scratch);
    return rc;
}
