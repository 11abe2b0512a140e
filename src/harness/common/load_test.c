#include "harness/common/load_test.h"

#include "core/util/secrets.h"

/* A request that fails is often quick, so failures must never count as speed. */
void bg_add_load_test(bg_import *import, bg_load_test test)
{
    bg_measurement *measurement = bg_add_measurement(import, test.name);
    bg_set_summary(import, measurement, test.metric, test.typical);
    bg_set_summary(import, measurement, bg_metric_by_name("latency_p95", "ns"), test.p95);
    bg_set_summary(import, measurement, bg_metric_by_name("latency_p99", "ns"), test.p99);
    bg_set_summary(import, measurement, bg_metric_by_unit("req/s", BG_REQUESTS_PER_SECOND),
                   test.requests_per_second);
    bg_set_summary(import, measurement, bg_scaled_metric(BG_FAILED_REQUESTS, 100), test.failed);

    const char *failures = bg_format(import->scratch, "%.3g%% of its requests failed%s%.200s",
                                     100 * test.failed, test.failure ? ", most with " : "",
                                     test.failure ? bg_mask(import->scratch, test.failure) : "");
    if (test.failed > test.most_failed)
        bg_mark_failed(import, measurement,
                       bg_format(import->scratch, "%s; mend the service or the test", failures));
    /* A tenth of the limit is worth a warning, since the test may soon become an error. */
    else if (test.failed > test.most_failed / 10)
        bg_warn(import, "some of its requests failed; `failed_requests` says how many");
}
