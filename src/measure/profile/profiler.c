#include "measure/profile/profiler.h"

#include <string.h>

#include "core/util/file.h"
#include "core/util/units.h"
#include "guest/heap_preload.h"
#include "guest/heap_probe.h"
#include "measure/profile/go_runtime.h"
#include "measure/profile/live_blocks.h"
#include "measure/profile/perf_map.h"
#include "measure/profile/python.h"
#include "measure/profile/recorder.h"
#include "measure/profile/symbolizer.h"
#include "os/files.h"
#include "os/programs.h"
#include "runner/environment.h"
#include "runner/metrics.h"

struct bg_profiler {
    bg_arena *arena;
    bg_runner *runner;
    bg_modules modules;
    bg_namer namer;
    bg_symbolizer symbolizer;
    bg_python python;
    bg_strings runtime_files; /* files that runtimes wrote for us, removed at the end */
    bool service_restarted;
    const char *unnamed; /* a program whose generated code has no names, or NULL */
};

/* The state for naming the samples of one run. */
typedef struct {
    bg_profiler *profiler;
    bg_arena *scratch;
    bg_python_stacks *python;
    bg_map processes; /* maps a process to its index in the lists below */
    BG_LIST(bg_perf_map *) perf_maps;
    bg_frames programs;
} naming;

bg_profiler *bg_profiler_open(bg_arena *parent, bg_profiled_arm arm)
{
    bg_arena *arena = bg_arena_child(parent);
    bg_profiler *p = BG_NEW(arena, bg_profiler, 1);
    *p = (bg_profiler){
        .arena = arena,
        .runner = arm.runner,
        .python = {.namer = &p->namer, .folder = bg_path(parent, arm.folder, "profile")},
        .modules = {.arena = bg_arena_child(arena)},
        .namer = {.arena = arena, .tree = arm.tree, .files = arm.files},
        .symbolizer = {.namer = &p->namer, .folder = arm.folder},
    };
    return p;
}

void bg_profiler_close(bg_profiler *p)
{
    bg_error ignored;
    BG_EACH(const char *, path, p->runtime_files)
        bg_remove(*path, &ignored);
    bg_modules_close(&p->modules);
    bg_arena_free(p->arena);
}

static bool is_heap_cost(bg_cost cost)
{
    return cost != BG_COST_TIME && cost != BG_COST_RESIDENT;
}

static void prepend(bg_job *job, bg_arena *arena, const char *name, const char *value,
                    char separator)
{
    job->environment = bg_environment_prepend(arena, job->environment, name, value, separator);
}

/* Each runtime ignores the others' variables, so nobody needs to know which the command runs. */
static void ask_runtimes(bg_job *job, const bg_profiler *p, bg_arena *arena, bg_cost cost,
                         bg_heap_probe *heap)
{
    bg_strings settings = {0};
    if (heap) {
        settings = bg_heap_probe_environment(
            heap, bg_environment_get(job->environment, BG_PRELOAD_VARIABLE));
        BG_PUSH(arena, &settings, "PYTHONMALLOC=malloc");
        prepend(job, arena, "GODEBUG", "memprofilerate=" BG_GO_SAMPLE_PERIOD, ',');
    }
    BG_PUSH(arena, &settings,
            !heap                    ? BG_PROFILE_VARIABLE "=" BG_PROFILE_OF_TIME
            : cost == BG_COST_BLOCKS ? BG_PROFILE_VARIABLE "=" BG_PROFILE_OF_BLOCKS
                                     : BG_PROFILE_VARIABLE "=" BG_PROFILE_OF_BYTES);
    job->environment = bg_environment_with(arena, job->environment, settings);
    prepend(job, arena, "PYTHONPATH", p->python.folder, ':');
    prepend(job, arena, "NODE_OPTIONS", BG_NODE_OPTIONS, ' ');
    prepend(job, arena, "JAVA_TOOL_OPTIONS", BG_JAVA_OPTIONS, ' ');
    /* LeakSanitizer aborts in a program that is traced already, so it is turned off. */
    prepend(job, arena, "ASAN_OPTIONS", "detect_leaks=0", ':');
}

/* An interpreter shows its functions only if it starts with the variables of ask_runtimes(). */
static void restart_interpreted_service(bg_profiler *p, bg_arena *scratch)
{
    bg_runner *runner = p->runner;
    if (!runner->service || p->service_restarted)
        return;
    bg_descendants processes = bg_service_processes(runner->service, scratch);
    BG_EACH(const pid_t, pid, processes.alive) {
        const bg_module *program = bg_module_for(&p->modules, bg_process_program(scratch, *pid));
        p->service_restarted |= bg_is_python(program) || bg_writes_perf_map(program->path);
    }
    if (!p->service_restarted)
        return;
    bg_job job = {.environment = runner->environment};
    ask_runtimes(&job, p, runner->arena, BG_COST_TIME, NULL);
    runner->environment = job.environment;
    runner->service_died = true;
}

typedef struct {
    bg_arena *arena;
    bg_recorder_request request;
    bg_recorder *recorder;
} recording;

static void attach_recorder(void *context, pid_t held)
{
    recording *run = context;
    run->recorder = bg_recorder_start(run->arena, run->request, held);
}

static int record(bg_recorded *out, bg_execution *process, const char **failure, bg_profiler *p,
                  bg_arena *scratch, bg_job job, bg_recorder_request request, bg_error *err)
{
    recording run = {.arena = bg_arena_child(scratch), .request = request};
    job.timeout *= 4; /* Tracing slows the command. */
    int status = bg_launch_attached(process, scratch, job, attach_recorder, &run, err);
    if (run.recorder)
        *out = bg_recorder_finish(run.recorder);
    if (out->was_refused)
        *failure = "tracing is refused here; " BG_HOW_TO_ALLOW_TRACING;
    else if (process->failure)
        *failure = bg_format(p->arena, "under the profiler, the command %s", process->failure);
    return status;
}

static size_t find_process(naming *n, const bg_trace_sample *sample)
{
    const char *key = bg_format(n->scratch, "%d %s", sample->process, sample->program->path);
    size_t at = n->programs.count;
    if (n->perf_maps.items && n->programs.items && bg_map_get(&n->processes, key, &at))
        return at;
    bg_map_put(n->scratch, &n->processes, key, at);
    const char *name = bg_path_name(sample->program->path);
    BG_PUSH(n->scratch, &n->programs,
            bg_name_frame(&n->profiler->namer, name, NULL, 0, BG_EXTERNAL));
    bg_profiler *p = n->profiler;
    bool has_map = bg_writes_perf_map(sample->program->path);
    BG_PUSH(n->scratch, &n->perf_maps,
            has_map ? bg_perf_map_read(n->scratch, sample->process) : NULL);
    if (has_map)
        bg_list_perf_files(&p->runtime_files, p->arena, sample->process, sample->folder);
    return at;
}

/* Counts the innermost native frames, which the innermost Python function called. */
static size_t frames_below_python(bg_addresses stack)
{
    size_t count = 0;
    for (; count < stack.count; count++) {
        const bg_address *at = &stack.items[count];
        const bg_symbol *symbol =
            bg_is_python(at->module) ? bg_symbol_at(at->module, at->address) : NULL;
        if (symbol && bg_after(symbol->name, "_PyEval_EvalFrame"))
            break;
    }
    return count;
}

static void add_frames(bg_stack *stack, bg_arena *arena, bg_frames frames)
{
    BG_EACH(bg_frame *, frame, frames)
        BG_PUSH(arena, &stack->frames, *frame);
}

/* A function that ends by jumping to another has left the stack, but the call to it still shows. */
static void add_native_frames(bg_stack *stack, bg_profiler *p, bg_address at,
                              const bg_address *callee)
{
    bg_location location = bg_symbolize(&p->symbolizer, at);
    add_frames(stack, p->arena, location.frames);
    stack->code = callee ? NULL : location.code;
    if (!callee || !callee->module || !location.called)
        return;
    bg_location called =
        bg_symbolize(&p->symbolizer, (bg_address){at.module, location.called->address});
    bg_frame *running = bg_symbolize(&p->symbolizer, *callee).frames.items[0];
    if (called.code && bg_symbol_at(callee->module, callee->address) != location.called &&
        !bg_equal(called.frames.items[0]->name, running->name))
        BG_PUSH(p->arena, &stack->frames, called.frames.items[0]);
}

static bg_stack name_sample(naming *n, const bg_trace_sample *sample)
{
    bg_profiler *p = n->profiler;
    size_t process = find_process(n, sample);
    bg_perf_map *generated = n->perf_maps.items[process];
    bg_frames python = bg_python_frames(n->python, sample);
    bg_stack stack = {.weight = sample->weight,
                      .variance = sample->variance,
                      .waiting = sample->waiting,
                      .in_service = sample->in_service};
    BG_PUSH(p->arena, &stack.frames, n->programs.items[process]);
    add_frames(&stack, p->arena, python);

    for (size_t i = python.count ? frames_below_python(sample->stack) : sample->stack.count;
         i-- > 0;) {
        bg_address at = sample->stack.items[i];
        if (at.module && strstr(at.module->path, BG_HEAP_COUNTER_NAME))
            break;
        if (at.module && !(python.count && bg_is_python(at.module))) {
            add_native_frames(&stack, p, at, i ? &sample->stack.items[i - 1] : NULL);
        } else if (!at.module && generated) {
            bg_frame *frame = bg_perf_map_frame(generated, &p->namer, at.address);
            if (frame)
                BG_PUSH(p->arena, &stack.frames, frame);
        } else if (!at.module && !i) {
            p->unnamed = stack.frames.items[0]->name;
        }
    }
    return stack;
}

static bg_stacks name_samples(bg_profiler *p, bg_arena *scratch, bg_trace_samples samples,
                              bg_python_stacks *python)
{
    naming n = {.profiler = p, .scratch = scratch, .python = python};
    bg_stacks stacks = {0};
    BG_EACH(const bg_trace_sample, sample, samples) {
        bg_stack stack = name_sample(&n, sample);
        BG_PUSH(p->arena, &stacks, stack);
    }
    return stacks;
}

/* A harness prints a line as each row ends, and that line's time assigns samples to rows. */
static void assign_to_rows(bg_profiled_call *out, bg_trace_samples samples, bg_profiler *p,
                           bg_sample run, bg_arena *scratch)
{
    bg_stacks stacks = out->stacks;
    bg_row_ends_seen ends = run.process.row_ends;
    const bg_row_span *spans = bg_row_spans(scratch, &run.reported, ends);
    /* Lines that all came at once or at the end were buffered, so their times tell nothing. */
    if (!spans || !samples.count || ends.items->time >= samples.items[samples.count - 1].time ||
        (ends.count > 1 &&
         (double)(ends.items[ends.count - 1].time - ends.items->time) < BG_MILLISECOND)) {
        size_t rows = 0;
        BG_EACH(const bg_measurement, each, run.reported.measurements)
            rows += !each->stage_of;
        out->mixes_rows = rows > 1;
        return;
    }
    BG_EACH(bg_stack, stack, stacks)
        stack->stage = "";
    for (size_t row = 0; row < run.reported.measurements.count; row++) {
        const char *name = bg_result_name(p->arena, p->runner->benchmark,
                                          run.reported.measurements.items[row].name, false);
        int64_t from = spans[row].first ? ends.items[spans[row].first - 1].time : 0;
        for (size_t i = 0; i < stacks.count; i++)
            if (samples.items[i].time > from &&
                samples.items[i].time <= ends.items[spans[row].end - 1].time)
                stacks.items[i].stage = name;
    }
}

int bg_profile_call(bg_profiled_call *out, bg_profiler *p, bg_call call, bg_cost cost,
                    bool only_marked, bg_error *err)
{
    *out = (bg_profiled_call){0};
    bg_arena *scratch = bg_arena_child(p->arena);
    bg_heap_probe *heap = NULL;
    bg_sample prepared = {0};
    bg_recorded recorded = {0};
    bg_execution process = {0};
    int status = bg_python_install(scratch, p->python.folder, err);
    if (status == 0 && is_heap_cost(cost))
        status = bg_heap_probe_open(&heap, scratch, err);
    if (status == 0)
        restart_interpreted_service(p, scratch);
    if (status == 0 && call.prepared)
        status = bg_runner_prepare(&prepared, p->runner, p->arena, err);
    out->failure = prepared.failure;

    if (status == 0 && !out->failure) {
        bg_job job = bg_runner_job(p->runner, scratch, &call);
        ask_runtimes(&job, p, scratch, cost, heap);
        bg_outdate_output(&call);
        const bg_service *service = p->runner->service;
        status = record(&recorded, &process, &out->failure, p, scratch, job,
                        (bg_recorder_request){cost, only_marked, &p->modules,
                                              service ? bg_service_parent(service) : 0},
                        err);
    }
    bg_trace_samples samples = recorded.samples;
    out->was_marked = recorded.was_marked;
    bg_python_stacks *python = bg_python_take(scratch, &p->python);
    if (status == 0) { /* Naming finds the runtimes' files, so it follows a failure too. */
        samples = heap ? bg_counted_blocks(scratch, samples, cost) : samples;
        out->stacks = name_samples(p, scratch, samples, python);
        /* A driver asks for one row, but its harness may not be able to run that alone. */
        if ((call.is_driven ? process.row_ends.count > 1 : call.harness != NULL) && !out->failure)
            assign_to_rows(out, samples, p, bg_runner_read(p->runner, scratch, &call, process, 0),
                           scratch);
        status = bg_demangle(&p->namer, p->runner, err);
    }
    bg_heap_probe_close(heap);
    bg_arena_free(scratch);
    return status;
}

const char *bg_profiler_advice(const bg_profiler *p, bg_arena *arena)
{
    if (p->symbolizer.stripped)
        return bg_format(arena,
                         "%s has no symbols to name its functions; build it without -s or strip",
                         p->symbolizer.stripped);
    if (p->unnamed)
        return bg_format(arena,
                         "the code that %s generates cannot be profiled; use its own profiler",
                         p->unnamed);
    if (p->symbolizer.without_lines && !p->symbolizer.has_lines)
        return bg_format(
            arena,
            "to see files, lines and inlined functions, build %s with debug information (-g)",
            p->symbolizer.without_lines);
    return NULL;
}
