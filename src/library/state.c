#include "library/state.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "library/out_of_memory.h"

struct bg_state {
    uint64_t left; /* the iterations that may begin without a call; bg_next() needs it first */
    uint64_t held; /* the rest of the batch, where the end of each iteration must be seen */
    uint64_t granted;
    enum { BEFORE_LOOP, IN_LOOP, AFTER_LOOP, FAILED } phase;
    size_t stage, account;
    bg_pass *pass;
    bg_arena *arena;
    bg_error *err;
};

static void hold_batch(bg_state *state)
{
    state->held += state->left;
    state->left = 0;
}

void bg_state_fail(bg_state *state, const char *format, ...)
{
    if (state->phase == FAILED)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->err->message, sizeof state->err->message, format, arguments);
    va_end(arguments);
    if (!state->err->message[0])
        bg_error_set(state->err, "the benchmark failed, and gave no message");
    hold_batch(state);
    state->phase = FAILED;
}

static void charge(bg_state *state, size_t account)
{
    if (account == state->account)
        return;
    state->pass->charge(state->pass, account);
    state->account = account;
    hold_batch(state);
}

bool bg_state_next_batch(bg_state *state)
{
    if (state->phase == AFTER_LOOP)
        bg_state_fail(state, "bg_next() was called after its loop had ended; write a benchmark "
                             "for each loop");
    if (state->phase == FAILED)
        return false;
    state->stage = BG_UNSTAGED;
    charge(state, BG_UNSTAGED);
    if (state->held) {
        state->held--;
        return true;
    }
    uint64_t size = state->pass->advance(state->pass);
    state->phase = size ? IN_LOOP : AFTER_LOOP;
    state->granted += size;
    state->left = size ? size - 1 : 0;
    return size;
}

uint64_t bg_state_iterations(const bg_state *state)
{
    return state->granted - state->left - state->held;
}

void bg_state_pause(bg_state *state)
{
    if (state->phase == IN_LOOP)
        charge(state, BG_PAUSED);
}

void bg_state_resume(bg_state *state)
{
    if (state->phase == IN_LOOP)
        charge(state, state->stage);
}

typedef struct {
    enum { STAGE, METRIC, RATE, CONTEXT } kind;
    const char *name, *text;
    double value;
    bool higher_is_better;
    bg_state *state;
} declaration;

static int store(void *context, bg_error *err)
{
    const declaration *given = context;
    bg_declared *declared = &given->state->pass->declared;
    bg_arena *arena = given->state->arena;
    if (given->kind == STAGE) {
        if (BG_FIRST_STAGE + declared->stages.count == BG_ACCOUNTS)
            return bg_fail(err, "a benchmark may have %zu stages at most, and '%s' is one more",
                           declared->stages.count, given->name);
        bg_strings_add_once(arena, &declared->stages, given->name);
    } else if (given->kind == CONTEXT) {
        bg_property_set(arena, &declared->own.context,
                        (bg_property){.key = given->name, .value = given->text});
    } else {
        bg_measurement *list = given->kind == RATE ? &declared->rates : &declared->own;
        bg_metric_entry(arena, list, given->name, given->text, given->higher_is_better)->value =
            given->value;
    }
    return 0;
}

static void declare(bg_state *state, declaration given)
{
    bg_error err;
    given.state = state;
    given.text = given.text ? given.text : "";
    if (!given.name || !*given.name)
        bg_state_fail(state, "a stage, a metric and a context each need a name");
    else if (state->arena && bg_catch_out_of_memory(store, &given, &err) < 0)
        bg_state_fail(state, "%s", err.message);
}

void bg_state_stage(bg_state *state, const char *name)
{
    const bg_strings *stages = &state->pass->declared.stages;
    if (state->phase != IN_LOOP) {
        bg_state_fail(state, "bg_state_stage() was called outside the loop; move it inside");
        return;
    }
    size_t at = 0;
    while (at < stages->count && !bg_equal(stages->items[at], name))
        at++;
    if (at == stages->count)
        declare(state, (declaration){.kind = STAGE, .name = name});
    if (state->phase == FAILED)
        return;
    state->stage = BG_FIRST_STAGE + at;
    if (state->account != BG_PAUSED)
        charge(state, state->stage);
    hold_batch(state);
}

static void declare_figure(bg_state *state, declaration given)
{
    const bg_metric_kind *standard = bg_standard_metric(given.name);
    if (standard && !standard->declared) {
        bg_state_fail(state, "benchgate measures '%s' itself; give the metric another name",
                      given.name);
    } else if (given.name && (!isfinite(given.value) || (given.kind == RATE && given.value < 0))) {
        bg_state_fail(state, "the metric '%s' cannot be %g", given.name, given.value);
    } else {
        if (standard) {
            given.text = standard->unit;
            given.higher_is_better = standard->higher_is_better;
        }
        declare(state, given);
    }
}

void bg_state_metric(bg_state *state, const char *name, double value, const char *unit,
                     bg_direction better)
{
    declare_figure(state,
                   (declaration){METRIC, name, unit, value, better == BG_HIGHER_IS_BETTER, NULL});
}

void bg_state_rate(bg_state *state, const char *name, double per_iteration, const char *unit)
{
    declare_figure(state, (declaration){RATE, name, unit, per_iteration, true, NULL});
}

void bg_state_items(bg_state *state, double items)
{
    bg_state_rate(state, BG_ITEMS_PER_SECOND, items, NULL);
}

void bg_state_context(bg_state *state, const char *key, const char *value)
{
    declare(state, (declaration){.kind = CONTEXT, .name = key, .text = value});
}

void bg_state_heap_iterations(bg_state *state, uint64_t iterations)
{
    if (state->phase != BEFORE_LOOP || iterations == 0)
        bg_state_fail(state, "call bg_state_heap_iterations() before the loop, with 1 or more");
    else
        state->pass->declared.heap_iterations = iterations;
}

int bg_pass_run(bg_pass *pass, bg_arena *arena, const bg_routine *routine, bg_error *err)
{
    bg_state state = {.pass = pass, .arena = arena, .err = err};
    routine->function(&state, routine->data);
    if (state.phase == BEFORE_LOOP)
        return bg_fail(err, "the benchmark has no loop; put its work in `while (bg_next(state))`");
    if (state.phase == IN_LOOP)
        return bg_fail(err, "the benchmark left its loop early; to give up, call bg_state_fail()");
    return state.phase == FAILED ? -1 : 0;
}
