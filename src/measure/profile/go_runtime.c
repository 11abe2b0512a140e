#include "measure/profile/go_runtime.h"

#include <math.h>
#include <stdlib.h>

/* These bound the work for one sample, and the walk through tables that may be changing. */
enum { MOST_GOROUTINES = 256, MOST_BUCKETS = 100000, DEEPEST = 128 };

/* This mirrors the start of the runtime's `g`. The last two fields are set while it is parked. */
typedef struct {
    uint64_t stack[2], guards[2], panic, defer, thread;
    uint64_t stack_pointer, pc;
} goroutine;

/* This mirrors the runtime's `bucket`, which counts allocations of one size from one stack. */
typedef struct {
    uint64_t next_in_table, next, kind, hash, size, depth;
} bucket;

/* Four of these follow a bucket's stack: the totals so far, and three collections to come. */
typedef struct {
    uint64_t allocations, frees, allocated_bytes, freed_bytes;
} cycle;

static bool read_variable(void *out, size_t size, bg_unwinder *unwinder, pid_t process,
                          const char *name)
{
    uint64_t bias;
    const bg_symbol *symbol = bg_symbol_named(bg_unwinder_program(&bias, unwinder), name);
    return symbol && bg_read_memory(out, process, symbol->address + bias, size);
}

static bool is_sleep(bg_addresses stack)
{
    const bg_address *caller = stack.count > 1 ? &stack.items[1] : NULL;
    const bg_symbol *symbol =
        caller && caller->module ? bg_symbol_at(caller->module, caller->address) : NULL;
    return symbol && bg_equal(symbol->name, "time.Sleep");
}

void bg_add_sleeping_goroutines(bg_trace_samples *out, bg_arena *arena, bg_unwinder *unwinder,
                                bg_trace_sample model)
{
    struct {
        uint64_t items, count;
    } all;
    if (!read_variable(&all, sizeof all, unwinder, model.process, "runtime.allgs"))
        return;
    size_t first = out->count;
    for (uint64_t i = 0, address; i < all.count && i < MOST_GOROUTINES; i++) {
        goroutine own;
        if (!bg_read_memory(&address, model.process, all.items + i * sizeof i, sizeof address) ||
            !bg_read_memory(&own, model.process, address, sizeof own) || own.thread ||
            !own.stack_pointer)
            continue;
        bg_registers registers = bg_registers_at(own.pc, own.stack_pointer);
        model.stack = bg_unwind(unwinder, &registers);
        if (is_sleep(model.stack))
            BG_PUSH(arena, out, model);
    }
    for (size_t i = first; i < out->count; i++) {
        out->items[i].weight /= (double)(out->count - first);
        out->items[i].variance /= (double)(out->count - first);
    }
}

void bg_add_go_allocations(bg_trace_samples *out, bg_arena *arena, bg_unwinder *unwinder,
                           bg_trace_sample model, bg_cost cost)
{
    bucket own;
    if (!read_variable(&own.next, sizeof own.next, unwinder, model.process, "runtime.mbuckets"))
        return;
    for (size_t i = 0; i < MOST_BUCKETS && own.next; i++) {
        uint64_t address = own.next, callers[DEEPEST];
        cycle cycles[4];
        if (!bg_read_memory(&own, model.process, address, sizeof own))
            return;
        uint64_t stack = address + sizeof own, size = own.depth * sizeof *callers;
        if (own.depth > DEEPEST || !own.size ||
            !bg_read_memory(callers, model.process, stack, size) ||
            !bg_read_memory(cycles, model.process, stack + size, sizeof cycles))
            continue;

        double noted = 0, chance = -expm1(-(double)own.size / strtod(BG_GO_SAMPLE_PERIOD, NULL));
        double each = (cost == BG_COST_BLOCKS ? 1 : (double)own.size) / chance;
        for (size_t j = 0; j < BG_COUNT(cycles); j++)
            noted += (double)cycles[j].allocations;
        model.weight = noted * each;
        model.variance = noted * each * each * (1 - chance);
        model.stack = (bg_addresses){0};
        for (size_t j = 0; j < own.depth; j++)
            BG_PUSH(arena, &model.stack, bg_locate_address(unwinder, callers[j] - 1));
        BG_PUSH(arena, out, model);
    }
}
