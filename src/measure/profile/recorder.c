#include "measure/profile/recorder.h"

#include <math.h>

#include "core/util/clock.h"
#include "core/util/random.h"
#include "core/util/units.h"
#include "measure/profile/go_runtime.h"
#include "measure/profile/python.h"
#include "os/descendants.h"
#include "os/files.h"
#include "os/processes.h"

/* This is the mean time between samples. It varies, so that no periodic work is always missed. */
static const double TICK = 0.5 * BG_MILLISECOND;

typedef struct {
    pid_t id;
    bg_unwinder *unwinder; /* NULL until the first sample */
    const char *folder;
    double resident; /* the largest RSS so far */
    bool heap_was_read, in_service;
} process;

typedef struct {
    pid_t id;
    process *owner;
    bg_thread_state state;
    int64_t last_ran;
    int64_t charged; /* how much of its CPU time is in samples */

    /* The thread's next stop is charged with one of these. */
    double cost;
    double cpu_share; /* the share of its CPU time since the last sample */
} thread;

struct bg_recorder {
    bg_arena *arena;
    bg_recorder_request request;
    bg_tracer *tracer;
    bool is_on, was_marked;
    bg_random random;
    int64_t last_tick, next_tick;
    bool has_begun;          /* Until its first exec, the command is still our launcher. */
    bool was_waiting;        /* No thread was running at the last tick. */
    BG_LIST(thread) threads; /* the threads that are alive */
    bg_trace_samples samples;
};

static thread *find_thread(bg_recorder *r, pid_t id)
{
    BG_EACH(thread, each, r->threads)
        if (each->id == id)
            return each;
    process *owner = BG_NEW(r->arena, process, 1);
    *owner = (process){.id = bg_process_of(id), .resident = bg_resident_size(id)};
    BG_EACH(const thread, each, r->threads)
        if (each->owner->id == owner->id)
            owner = each->owner;
    BG_PUSH(r->arena, &r->threads, (thread){.id = id, .owner = owner, .last_ran = bg_now()});
    return &r->threads.items[r->threads.count - 1];
}

static void forget_program(process *owner)
{
    bg_unwinder_close(owner->unwinder);
    *owner = (process){.id = owner->id};
}

static void forget_thread(bg_recorder *r, thread *gone)
{
    if (gone->id == gone->owner->id)
        forget_program(gone->owner);
    *gone = r->threads.items[--r->threads.count];
}

/* Returns a sample without a stack, and gives the thread's process an unwinder if it has none. */
static bg_trace_sample sample_of(bg_recorder *r, const thread *t, double weight)
{
    uint64_t bias;
    if (!t->owner->unwinder) {
        t->owner->unwinder = bg_unwinder_open(r->arena, r->request.modules, t->owner->id);
        t->owner->folder = bg_process_folder(r->arena, t->owner->id);
        t->owner->in_service =
            r->request.service && bg_descends_from(t->owner->id, r->request.service);
    }
    return (bg_trace_sample){
        .program = bg_unwinder_program(&bias, t->owner->unwinder),
        .folder = t->owner->folder,
        .process = t->owner->id,
        .thread = t->id,
        .time = bg_now(),
        .weight = weight,
        .variance = weight * weight,
        .in_service = t->owner->in_service,
    };
}

static void add_with_stack(bg_recorder *r, const thread *t, bg_trace_sample sample)
{
    bg_registers registers;
    if (!bg_read_registers(&registers, t->id))
        return;
    sample.stack = bg_unwind(t->owner->unwinder, &registers);
    BG_PUSH(r->arena, &r->samples, sample);
    bg_ask_python(&sample);
}

static void schedule_tick(bg_recorder *r)
{
    r->next_tick = bg_now() + (int64_t)(TICK * (0.5 + bg_random_unit(&r->random)));
}

/* CPU time leaves out our own stops, and the machine's other programs. */
static void take_sample(bg_recorder *r, thread *t)
{
    int64_t cpu = bg_scheduling_of(t->id).running;
    double used = cpu ? (double)(cpu - t->charged) : TICK;
    bg_trace_sample sample = sample_of(r, t, t->cpu_share > 0 ? t->cpu_share * used : t->cost);
    sample.waiting = r->request.cost == BG_COST_TIME && t->cpu_share == 0;
    add_with_stack(r, t, sample);
    t->charged = cpu;
    t->cost = t->cpu_share = 0;
    schedule_tick(r); /* However long the sample took, the program runs before the next. */
}

static void take_mark(bg_recorder *r, thread *t, bg_mark mark)
{
    if (mark.kind == BG_MARK_TIMING) {
        r->is_on = !r->request.only_marked || !r->is_on;
        r->was_marked = true;
        BG_EACH(thread, each, r->threads)
            each->charged = bg_scheduling_of(each->id).running;
    } else if (r->is_on && mark.kind == BG_MARK_FREE) {
        BG_PUSH(r->arena, &r->samples,
                (bg_trace_sample){.process = t->owner->id, .block = mark.block});
    } else if (r->is_on && mark.kind == BG_MARK_ALLOCATION && mark.period) {
        double amount = (double)mark.amount, period = (double)mark.period;
        bg_trace_sample sample = sample_of(r, t, fmax(amount, period));
        sample.variance *= 1 - fmin(1, amount / period);
        sample.block = mark.block;
        add_with_stack(r, t, sample);
    }
}

static void read_go_heap(bg_recorder *r, const thread *t)
{
    bg_cost cost = r->request.cost;
    if ((cost != BG_COST_BLOCKS && cost != BG_COST_BYTES) || t->owner->heap_was_read)
        return;
    bg_trace_sample model = sample_of(r, t, 0);
    t->owner->heap_was_read = true;
    if (model.program->is_go)
        bg_add_go_allocations(&r->samples, r->arena, t->owner->unwinder, model, cost);
}

static void take_event(bg_recorder *r, const bg_trace_event *event)
{
    thread *t = find_thread(r, event->thread);
    r->was_waiting &= event->kind == BG_TRACE_STOPPED || event->kind == BG_TRACE_FORKED;
    if (event->kind == BG_TRACE_GONE) {
        forget_thread(r, t);
        return;
    }
    r->has_begun |= event->kind == BG_TRACE_EXECUTED;
    if (event->kind == BG_TRACE_EXECUTED)
        forget_program(t->owner);
    if (t->cost > 0 || t->cpu_share > 0)
        take_sample(r, t);
    if (event->kind == BG_TRACE_MARKED)
        take_mark(r, t, event->mark);
    if (event->kind == BG_TRACE_EXITING)
        read_go_heap(r, t);
}

/*
 * Most waiting threads wait only for others: a shell for its command, a pool for work. The one that
 * holds things up is one that sleeps, or else the last that had anything to do.
 */
static void charge_wait(bg_recorder *r, double time)
{
    thread *chosen = NULL;
    bool chosen_sleeps = false;
    BG_EACH(thread, t, r->threads) {
        bg_trace_sample model = sample_of(r, t, time);
        model.waiting = true;
        size_t before = r->samples.count;
        if (model.program->is_go && t->id == t->owner->id)
            bg_add_sleeping_goroutines(&r->samples, r->arena, t->owner->unwinder, model);
        if (r->samples.count > before)
            return;
        /* Go's runtime has a thread of its own that sleeps all the time. */
        bool sleeps = t->state == BG_THREAD_SLEEPS && !model.program->is_go;
        if (!chosen || (sleeps == chosen_sleeps ? t->last_ran > chosen->last_ran : sleeps)) {
            chosen = t;
            chosen_sleeps = sleeps;
        }
    }
    if (chosen) {
        chosen->cost += time;
        bg_trace_interrupt(chosen->id);
    }
}

/* Threads that run side by side share the time that passes. */
static void tick(bg_recorder *r, double time)
{
    size_t running = 0;
    BG_EACH(thread, t, r->threads) {
        t->state = bg_thread_state_of(t->id, t->state);
        running += t->state == BG_THREAD_RUNS;
    }
    BG_EACH(thread, t, r->threads) {
        if (t->state != BG_THREAD_RUNS)
            continue;
        t->last_ran = bg_now();
        if (r->request.cost == BG_COST_TIME) {
            t->cpu_share = 1 / (double)running;
        } else {
            double growth = fmax(0, bg_resident_size(t->id) - t->owner->resident);
            t->owner->resident += growth;
            t->cost += growth;
        }
        if (t->cost > 0 || t->cpu_share > 0)
            bg_trace_interrupt(t->id);
    }
    /* After a long gap between ticks, a wait that is new may have only just begun. */
    if (!running && r->request.cost == BG_COST_TIME)
        charge_wait(r, r->was_waiting ? time : fmin(time, TICK));
    r->was_waiting = !running;
}

static void trace_service(bg_recorder *r)
{
    bg_thread_ids threads = bg_threads_below(r->arena, r->request.service);
    BG_EACH(const pid_t, id, threads)
        if (bg_trace_attach(*id))
            find_thread(r, *id)->charged = bg_scheduling_of(*id).running;
}

static void begin(void *recorder)
{
    bg_recorder *r = recorder;
    if (r->request.service)
        trace_service(r);
    r->last_tick = bg_now();
    r->random.state = (uint64_t)r->last_tick;
    schedule_tick(r);
}

static bool is_ticking(const bg_recorder *r)
{
    return r->has_begun && r->is_on &&
           (r->request.cost == BG_COST_TIME || r->request.cost == BG_COST_RESIDENT);
}

static int64_t deadline(void *recorder)
{
    const bg_recorder *r = recorder;
    return is_ticking(r) ? r->next_tick : bg_now() + (int64_t)BG_SECOND;
}

static bg_trace_action handle(void *recorder, const bg_trace_event *event)
{
    bg_recorder *r = recorder;
    if (event->kind != BG_TRACE_TIMED_OUT) {
        take_event(r, event);
    } else if (is_ticking(r)) {
        int64_t now = bg_now();
        tick(r, (double)(now - r->last_tick));
        r->last_tick = now;
        schedule_tick(r);
    }
    return BG_TRACE_RESUME;
}

bg_recorder *bg_recorder_start(bg_arena *arena, bg_recorder_request request, pid_t held)
{
    bg_recorder *r = BG_NEW(arena, bg_recorder, 1);
    *r = (bg_recorder){.arena = arena, .request = request, .is_on = !request.only_marked};
    bg_trace_client client = {r, .wants_marks = true, .begin = begin, .deadline = deadline,
                              .handle = handle};
    r->tracer = bg_tracer_start(arena, client, held);
    return r;
}

bg_recorded bg_recorder_finish(bg_recorder *r)
{
    bool was_refused = bg_tracer_finish(r->tracer) == BG_TRACE_REFUSED;
    BG_EACH(const thread, t, r->threads)
        forget_program(t->owner);
    return (bg_recorded){r->samples, was_refused, r->was_marked};
}
