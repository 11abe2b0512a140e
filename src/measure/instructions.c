/* Counts the instructions in one operation of a part, where its policy asks for them. */
#include "runner/instructions.h"

#include <math.h>

#include "core/util/units.h"
#include "measure/state.h"

/* A row is run with enough iterations to outweigh what differs from one start to the next. */
static const double ROW_LENGTH = 5 * BG_MILLISECOND;
/* Go sets a benchmark up once for a count of 1, and twice for others. */
enum { FEWEST_ITERATIONS = 2 };

typedef struct {
    const bg_sampler *sampler;
    bg_sampled_arm *arm;
    bg_arena *arena;
    bg_instruction_counter counter;
    const char *folder;
    bg_run *out;
} counting;

static void keep(const counting *c, const char *name, bg_instruction_count count)
{
    bg_measurement *entry = bg_run_entry(c->arena, c->out, name);
    if (count.failure)
        BG_PUSH(c->arena, &entry->notes,
                bg_format(c->arena, "instructions not counted: %s", count.failure));
    else
        bg_metric_entry(c->arena, entry, BG_INSTRUCTIONS, c->counter.unit, false)->value =
            count.count;
}

static int count_stages(const counting *c, const char *name, bg_error *err)
{
    bg_runner *runner = &c->arm->runner;
    bg_calls calls = bg_runner_calls(runner, c->arena);
    bg_instruction_count total = {0}, own;
    for (size_t i = 0; i < calls.count && !total.failure; i++) {
        if (bg_count_instructions(&own, c->counter, runner, c->arena, calls.items[i], c->folder,
                                  err) < 0)
            return -1;
        const char *stage = runner->benchmark->stages.items[i].name;
        if (stage)
            keep(c, bg_format(c->arena, "%s/%s", name, stage), own);
        total = (bg_instruction_count){total.count + own.count, own.failure};
    }
    keep(c, name, total);
    return 0;
}

/*
 * Counts runs of n and 2n iterations. Starting up costs the same in both, and so cancels out. Work
 * that the row leaves untimed within its loop does not.
 */
static int count_row(const counting *c, size_t number, size_t arm, bg_error *err)
{
    const bg_part *part = &c->sampler->out.parts.items[number];
    double time = bg_iteration_time(part, BG_HEAD);
    double iterations = fmax(FEWEST_ITERATIONS, time > 0 ? ceil(ROW_LENGTH / time) : 0);
    bg_instruction_count runs[2] = {0};
    for (size_t i = 0; i < BG_COUNT(runs) && !runs[0].failure; i++) {
        bg_order order = {.length = BG_COUNTED, .count = (uint64_t)iterations * (i + 1)};
        if (bg_count_instructions(&runs[i], c->counter, &c->arm->runner, c->arena,
                                  bg_rows_call(c->sampler, arm, c->arena, &number, 1, order),
                                  c->folder, err) < 0)
            return -1;
    }
    double added = runs[1].count - runs[0].count;
    bg_instruction_count each = {added / iterations,
                                 runs[0].failure ? runs[0].failure : runs[1].failure};
    /* If doubling the iterations adds next to nothing, the harness has ignored their number. */
    if (!each.failure && (each.count < 1 || added < runs[0].count / 10000))
        each.failure = "it does not run as many iterations as it is asked to; update the harness, "
                       "and let it choose their number";
    keep(c, part->name, each);
    return 0;
}

static const char *find_obstacle(const counting *c, const bg_row *row)
{
    const bg_sampled_arm *arm = c->arm;
    if (!c->counter.unit)
        return "this machine's CPU counter cannot be read; install Valgrind";
    if (arm->runner.benchmark->harness &&
        !(row && arm->harness.takes_count && !c->sampler->runs_whole))
        return "the harness cannot be asked for a number of iterations here; have it report "
               "`instructions` itself, or time a plain command";
    return NULL;
}

bool bg_wants_instructions(const bg_sampler *s, size_t number)
{
    const bg_part *part = &s->out.parts.items[number];
    BG_EACH(const bg_measurement, each, part->arms[BG_HEAD].run.measurements)
        if (bg_metric_find(each, BG_INSTRUCTIONS))
            return false; /* The harness counts them itself. */
    return s->request->gates_instructions;
}

int bg_count_arm_instructions(bg_run *out, bg_sampler *s, size_t number, size_t arm,
                              bg_arena *scratch, bg_error *err)
{
    const bg_part *part = &s->out.parts.items[number];
    const bg_row *row = s->plans.items[number].rows[arm];
    counting c = {s,  &s->arms[arm], scratch, bg_find_instruction_counter(scratch, s->host), NULL,
                  out};
    const char *obstacle = find_obstacle(&c, row);
    if (obstacle) {
        BG_EACH(const bg_measurement, each, part->arms[arm].run.measurements)
            keep(&c, each->name, (bg_instruction_count){.failure = obstacle});
        return 0;
    }
    if (bg_arm_folder(&c.folder, s, arm, err) < 0)
        return -1;
    return row ? count_row(&c, number, arm, err) : count_stages(&c, part->name, err);
}
