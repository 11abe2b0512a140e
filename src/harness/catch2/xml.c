/* Reads Catch2's XML reporter. Times are in ns. */
#include "core/parse/xml.h"
#include "harness/catch2/read.h"

static void add_details(bg_import *import, bg_measurement *measurement, const bg_element *results)
{
    const bg_element *test = results;
    while (test && !bg_equal(test->name, "TestCase"))
        test = test->parent;
    const bg_property details[] = {{"test_case", bg_attribute(test, "name"), false},
                                   {"iterations", bg_attribute(results, "iterations"), false}};
    for (size_t i = 0; i < BG_COUNT(details); i++)
        if (details[i].value)
            bg_property_set(import->arena, &measurement->details, details[i]);
}

/* Returns whether the benchmark failed. */
static bool read_benchmark(bg_import *import, const bg_element *results, const char *name)
{
    const char *mean = bg_attribute(bg_child(results, "mean"), "value");
    const char *failure = bg_attribute(bg_child(results, "failed"), "message");
    import->parser->line = results->line;
    if (!mean && !results->is_closed)
        return false;
    bg_measurement *measurement = bg_add_measurement(import, name);
    add_details(import, measurement, results);
    if (mean)
        bg_set_printed(import, measurement, bg_time_in("ns"), mean);
    else
        bg_mark_failed(import, measurement, failure ? failure : "the benchmark failed");
    return !mean;
}

/* Returns whether any benchmark within the element failed. */
static bool read_element(bg_import *import, const bg_element *element, const char *path)
{
    const char *name = bg_attribute(element, "name");
    bool is_test = bg_equal(element->name, "TestCase");
    bool is_benchmark = bg_equal(element->name, "BenchmarkResults");
    if (name && (is_test || is_benchmark || bg_equal(element->name, "Section")))
        path = *path ? bg_format(import->scratch, "%s/%s", path, name) : name;
    if (is_benchmark)
        return read_benchmark(import, element, path);

    bool failed = false;
    for (size_t i = 0; i < element->children.count && !import->parser->failed; i++)
        failed |= read_element(import, element->children.items[i], path);
    if (is_test && !failed &&
        bg_equal(bg_attribute(bg_child(element, "OverallResult"), "success"), "false"))
        bg_mark_failed(import, bg_add_measurement(import, path), BG_CATCH2_FAILURE);
    return failed;
}

void bg_read_catch2_xml(bg_import *import, bg_bytes text, size_t first_line)
{
    size_t line = import->parser->line;
    const bg_element *root = bg_parse_xml(import->parser, import->scratch, text, first_line);
    if (root)
        read_element(import, root, "");
    if (!root || !root->is_closed)
        bg_mark_cut_off(import);
    import->parser->line = line;
    import->parser->subject = NULL;
}
