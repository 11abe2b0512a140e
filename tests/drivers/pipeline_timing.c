/*
 * Times the reference pipeline beside its own sgemm calls, replayed with nothing between them.
 *
 *     pipeline_timing small|full encoder|all THREADS
 *
 * Each line of input asks for that many pairs; each pair is printed as two times in nanoseconds.
 * The linker sends the pipeline's calls of cblas_sgemm through the wrapper here.
 */
#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/clock.h"
#include "pipeline/pipeline.h"

enum { MAX_CALLS = 4096 };

typedef struct {
    enum CBLAS_ORDER order;
    enum CBLAS_TRANSPOSE trans_a, trans_b;
    blasint m, n, k, lda, ldb, ldc;
    float alpha, beta;
    const float *a, *b;
    float *c;
} sgemm_call;

static struct {
    bool recording;
    size_t count;
    sgemm_call calls[MAX_CALLS];
} tape;

__typeof__(cblas_sgemm) __real_cblas_sgemm, __wrap_cblas_sgemm;

void __wrap_cblas_sgemm(enum CBLAS_ORDER order, enum CBLAS_TRANSPOSE trans_a,
                        enum CBLAS_TRANSPOSE trans_b, blasint m, blasint n, blasint k, float alpha,
                        const float *a, blasint lda, const float *b, blasint ldb, float beta,
                        float *c, blasint ldc)
{
    if (tape.recording) {
        if (tape.count == MAX_CALLS)
            abort();
        tape.calls[tape.count++] =
            (sgemm_call){order, trans_a, trans_b, m, n, k, lda, ldb, ldc, alpha, beta, a, b, c};
    }
    __real_cblas_sgemm(order, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

/* Without LayerNorm between them the products overflow, which costs vector units no time. */
static void replay(void)
{
    for (const sgemm_call *s = tape.calls; s < tape.calls + tape.count; s++)
        __real_cblas_sgemm(s->order, s->trans_a, s->trans_b, s->m, s->n, s->k, s->alpha, s->a,
                           s->lda, s->b, s->ldb, s->beta, s->c, s->ldc);
}

static double operations(void)
{
    double sum = 0;
    for (const sgemm_call *s = tape.calls; s < tape.calls + tape.count; s++)
        sum += 2.0 * s->m * s->n * s->k;
    return sum;
}

static void run_all(pipeline *p)
{
    if (!pipeline_graph(p))
        abort();
    pipeline_features(p);
    pipeline_encode(p);
    pipeline_decode(p);
    pipeline_validate(p);
    if (p->search.steps != p->config.steps)
        abort();
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    pipeline p;
    pipeline_open(&p, strcmp(argv[1], "full") == 0 ? FULL_PIPELINE : SMALL_PIPELINE,
                  strtoul(argv[3], NULL, 10));
    void (*run)(pipeline *) = strcmp(argv[2], "encoder") == 0 ? pipeline_encode : run_all;
    run_all(&p);
    tape.recording = true;
    run(&p);
    tape.recording = false;
    printf("%s %d %zu %.0f\n", openblas_get_corename(), openblas_get_num_threads(), tape.count,
           operations());

    char line[32];
    while (fflush(stdout) == 0 && fgets(line, sizeof line, stdin))
        for (unsigned long pairs = strtoul(line, NULL, 10); pairs > 0; pairs--) {
            double start = (double)bg_now();
            run(&p);
            double middle = (double)bg_now();
            replay();
            printf("%.0f %.0f\n", middle - start, (double)bg_now() - middle);
        }
    pipeline_close(&p);
    return 0;
}
