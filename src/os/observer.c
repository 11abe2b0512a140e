#include "os/observer.h"

#include <math.h>
#include <string.h>

#include "core/util/clock.h"
#include "core/util/file.h"
#include "os/effects.h"
#include "os/files.h"
#include "os/processes.h"
#include "os/tracer.h"

/* Each call stops its thread twice, so a command that makes very many is released. */
enum { MOST_CALLS = 50000, MOST_FURTHER_SHELL_CALLS = 20000 };

typedef bg_observed_thread thread;

struct bg_observer {
    bg_arena *arena; /* Only the tracer's thread uses this until it has ended. */
    pid_t leader;
    bg_tracer *tracer;
    int64_t started;
    BG_LIST(thread) threads; /* the threads that are still traced */
    size_t threads_started, forks;
    double demand; /* ns that threads spent on a core or queueing for one */
    bg_effects effects;
    bg_observation *seen;
};

static bool was_started_by_tool(const bg_observer *o, pid_t id)
{
    pid_t process = o->seen->tools.count ? bg_process_of(id) : 0;
    pid_t starter = process && process == id ? bg_parent_of(id) : process;
    BG_EACH(const thread, each, o->threads)
        if (each->id == starter)
            return each->is_of_tool;
    return false;
}

static thread *find_thread(bg_observer *o, pid_t id)
{
    BG_EACH(thread, each, o->threads)
        if (each->id == id)
            return each;
    o->threads_started++;
    /* The leader has yet to run its program, which may be a shell. */
    bool shell =
        id == o->leader || bg_is_shell(bg_path_name(bg_process_program(o->effects.scratch, id)));
    BG_PUSH(o->arena, &o->threads,
            (thread){.id = id, .is_shell = shell, .is_of_tool = was_started_by_tool(o, id)});
    return &o->threads.items[o->threads.count - 1];
}

/* Returns false where the whole command has to be released. */
static bool enter_call(bg_observer *o, thread *t, const bg_trace_event *event)
{
    bg_observation *seen = o->seen;
    t->call = bg_classify_call(event->call.number, event->call.arguments);
    t->entered = bg_now();
    memcpy(t->arguments, event->call.arguments, sizeof t->arguments);
    size_t limit = seen->call_limit ? seen->call_limit : MOST_CALLS;
    seen->incomplete |= ++seen->calls > limit;
    bg_note_entry(&o->effects, t);
    return t->call.kind != BG_CALL_TRACES && seen->calls <= limit + MOST_FURTHER_SHELL_CALLS;
}

static bg_trace_action note_event(bg_observer *o, thread *t, const bg_trace_event *event)
{
    bg_trace_event_kind kind = event->kind;
    if (kind == BG_TRACE_GONE)
        return BG_TRACE_RELEASE;
    if (kind == BG_TRACE_CALL_UNREADABLE ||
        (kind == BG_TRACE_CALL_ENTERED && !enter_call(o, t, event)))
        return BG_TRACE_RELEASE_ALL;
    if (kind == BG_TRACE_CALL_RETURNED)
        bg_note_return(&o->effects, t, event->call.result);
    o->seen->hides_paths |= kind == BG_TRACE_CALL_FOREIGN;
    /* An alarm that is set but never goes off, such as a test's time limit, costs no time. */
    o->seen->hidden_waits |= event->signal == SIGALRM;
    o->forks += kind == BG_TRACE_FORKED;
    if (kind == BG_TRACE_EXECUTED) {
        const char *executable = bg_process_program(o->effects.scratch, t->id);
        t->is_shell = bg_is_shell(bg_path_name(executable));
        bg_note_program(&o->effects, t, executable);
    }
    if (kind == BG_TRACE_EXITING) {
        t->is_ending = true;
        bg_scheduling used = bg_scheduling_of(t->id);
        o->demand += (double)(used.running + used.queued);
        if (t->call.kind == BG_CALL_SLEEPS) /* A sleep that is killed never returns. */
            bg_note_return(&o->effects, t, 0);
    }
    return t->is_shell || !o->seen->incomplete ? BG_TRACE_RESUME : BG_TRACE_RELEASE;
}

static bg_trace_action handle(void *observer, const bg_trace_event *event)
{
    bg_observer *o = observer;
    o->effects.scratch = bg_arena_child(o->arena);
    thread *t = find_thread(o, event->thread);
    bg_trace_action action = note_event(o, t, event);
    if (action != BG_TRACE_RESUME)
        *t = o->threads.items[--o->threads.count];
    bg_arena_free(o->effects.scratch);
    return action;
}

static void begin(void *observer)
{
    ((bg_observer *)observer)->started = bg_now();
}

static void end(void *observer)
{
    bg_observer *o = observer;
    bg_observation *seen = o->seen;
    /* A child that has had no core yet has not stopped, so only its parent's fork reveals it. */
    seen->left_process_running |= o->threads_started <= o->forks;
    BG_EACH(const thread, each, o->threads)
        seen->left_process_running |= !each->is_ending;
    bg_effects_close(&o->effects);
    seen->threads = o->threads_started > seen->threads ? o->threads_started : seen->threads;
    seen->cores = fmax(seen->cores, o->demand / bg_since(o->started));
}

bg_observer *bg_observer_start(bg_observation *seen, bg_arena *arena, pid_t held)
{
    bg_observer *o = BG_NEW(arena, bg_observer, 1);
    *o = (bg_observer){.arena = bg_arena_child(arena), .leader = held, .seen = seen};
    bg_effects_open(&o->effects, seen, o->arena);
    bg_trace_client client = {o, .wants_calls = true, .begin = begin, .handle = handle, .end = end};
    o->tracer = bg_tracer_start(arena, client, held);
    return o;
}

const char *bg_why_uses_incomplete(const bg_observation *seen)
{
    if (seen->incomplete)
        return "it could not be observed to the end";
    if (seen->hides_paths)
        return "it reaches files in a way that cannot be observed, such as io_uring";
    return NULL;
}

void bg_observer_finish(bg_observer *o)
{
    if (bg_tracer_finish(o->tracer) != BG_TRACE_COMPLETE)
        o->seen->incomplete = true;
}

void bg_observer_stop(bg_observer *o)
{
    bg_tracer_cancel(o->tracer);
    bg_observer_finish(o);
}
