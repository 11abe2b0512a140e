/*
 * The inference path of a neural superoptimiser for a stack machine, in five stages. Each reads
 * what the one before it left here, and none allocates. README.md describes them.
 */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include "encoder.h"
#include "search.h"
#include "validator.h"

typedef struct {
    const model_config *model;
    size_t ops; /* the synthetic function's, and the most that any other may have */
    size_t beams, steps;
    uint32_t seed; /* of the weights and of the validator's random stacks */
} pipeline_config;

/* The two that the end-to-end benchmarks run. */
extern const pipeline_config SMALL_PIPELINE, FULL_PIPELINE;

typedef struct {
    pipeline_config config;
    memory memory;
    model model;

    const char *source; /* the function to optimise, as IR */
    program reference;  /* the plain translation that candidates must match */

    ir_function function;
    graph graph;
    float *features; /* (node, FEATURES) */
    encoder encoder;
    decoder decoder;
    search search;
    program *candidates; /* (beams), the likeliest first */
    size_t candidate_count;
    validator validator;
} pipeline;

/* `threads` is the validator's. The pipeline must stay where it is until pipeline_close(). */
void pipeline_open(pipeline *p, pipeline_config config, size_t threads);
void pipeline_close(pipeline *p);

/* On failure, p->function.error says why. */
bool pipeline_graph(pipeline *p);
void pipeline_features(pipeline *p);
void pipeline_encode(pipeline *p);
void pipeline_decode(pipeline *p);
void pipeline_validate(pipeline *p);

#endif
