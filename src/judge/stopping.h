/*
 * The stopping rule: when the samples are looked at, what risk each look may take, and when
 * sampling ends undecided. docs/method.md states it. Times are in nanoseconds.
 */
#ifndef BG_JUDGE_STOPPING_H
#define BG_JUDGE_STOPPING_H

#include "judge/verdict.h"

enum {
    BG_FEWEST_COUNTS = 3,   /* of an exact metric, before it may fail */
    BG_FEWEST_IN_TURNS = 2, /* of a harness, whose figures are averages already */
    BG_FEWEST_ROUNDS = 5,   /* one after the other */
    BG_USUAL_ROUNDS = 20,   /* what an unchanged benchmark takes that way on a shared machine */
};

/*
 * The chance of blaming one innocent result, over all looks. So many results share the check's
 * risk. A result that `must_fail_twice` takes the square root of its share each time.
 */
double bg_blaming_risk(size_t results, bool must_fail_twice);
/* The shares of that risk and of the passing risk that a look after so many rounds may take. */
bg_risks bg_risks_of_look(double blaming_risk, size_t rounds);
/* Whether luck alone would seldom give so many rounds one and the same false figure. */
bool bg_is_beyond_luck(double blaming_risk, size_t rounds);

/* With the defaults filled in: for deciding a verdict, or for merely describing one arm. */
bg_effort bg_effort_in_full(bg_effort asked, bool for_verdict);
/* Adapts an effort that is in full. */
bg_effort bg_effort_in_turns(bg_effort effort, bool is_harness);

/* How far the sampling of one part has come. Start with it zeroed. */
typedef struct {
    size_t rounds;
    size_t last_look; /* its number in the schedule */
    double elapsed;   /* spent on it */
    bg_certainty certainty;
    bool done;
} bg_part_state;

/* How far the sampling of all of a benchmark's parts has come. */
typedef struct {
    double elapsed;
    double failed_at; /* when the check had first firmly failed, or infinity */
} bg_progress_made;

bool bg_should_look(bg_effort effort, const bg_part_state *part, bg_progress_made all);
/* Takes in what a look found, and sets `done` where sampling is to stop. */
void bg_record_look(bg_effort effort, bg_part_state *part, bg_progress_made all,
                    bg_certainty certainty);
/* The heap is counted once, and again only while a count looks like a failure. */
bool bg_should_recount(bg_effort effort, size_t counts, double elapsed, bg_certainty certainty);

/* For an arm measured alone: settled once its main metric is known to within 2.5%. */
bg_certainty bg_precision(bg_arena *scratch, const bg_measurement *measurement, double seconds);

#endif
