/*
 * The stopping rule: when the samples are looked at, what risk each look may take, and when
 * sampling ends undecided. docs/deciding.md outlines it. Times are in nanoseconds.
 *
 * The risks, the looks and the time limits are constants in stopping.c. The lines that an interval
 * must clear are in finding.c, judgement.c and drift.c, and suspects.c says what is measured twice.
 * The interval itself is made in core/stats/estimate.c.
 *
 * The risks hold if the noise meets three assumptions:
 *
 * 1. Rounds are independent, within a measurement and between the two. Fresh processes and a random
 *    order see to that. What lasts as long as a build, such as where its code lies, is not noise,
 *    and has a test of its own.
 * 2. The average of the rounds scatters about normally. Student's bound needs that, and the sign
 *    test's does not.
 * 3. Luck favours one arm in at most one round of four. So a change over the line is sampled until
 *    luck is ruled out, even past `max_time`. That takes 3 rounds for one result, and 5 for fifty.
 */
#ifndef BG_JUDGE_STOPPING_H
#define BG_JUDGE_STOPPING_H

#include "judge/verdict.h"

enum {
    BG_FEWEST_COUNTS = 3,   /* An exact metric must repeat before it may fail. */
    BG_FEWEST_IN_TURNS = 2, /* A harness's figures are averages, and two give an interval. */
    BG_FEWEST_ROUNDS = 5,   /* Rounds without turns are noisier, so they need more. */
    BG_USUAL_ROUNDS = 20,   /* A shared machine takes about this many without turns. */
};

/*
 * The chance of blaming one innocent result, over all looks. All the `results` share the check's
 * risk. A result that `must_fail_twice` takes the square root of its share each time.
 */
double bg_blaming_risk(size_t results, bool must_fail_twice);
/* The shares of the blaming and passing risks that the look after `rounds` rounds may take. */
bg_risks bg_risks_of_look(double blaming_risk, size_t rounds);
/* Whether luck alone would seldom make all of `rounds` rounds agree on a false figure. */
bool bg_is_beyond_luck(double blaming_risk, size_t rounds);

/* Fills in the defaults, either for deciding a verdict or for merely describing one arm. */
bg_effort bg_effort_with_defaults(bg_effort asked, bool for_verdict);
/* Lowers the fewest rounds of an effort from bg_effort_with_defaults(), for arms that take turns.
 */
bg_effort bg_effort_in_turns(bg_effort effort, bool is_harness);

/* How far the sampling of one part has come. Start with it zeroed. */
typedef struct {
    size_t rounds;
    size_t last_look; /* the number of its latest look in the schedule */
    double elapsed;   /* the time spent on this part */
    bg_certainty certainty;
    bool done;
} bg_part_state;

/* How far the sampling of all of a benchmark's parts has come. */
typedef struct {
    double elapsed;
    double failed_at; /* the time of the check's first firm failure, or infinity */
} bg_sampling_progress;

bool bg_should_look(bg_effort effort, const bg_part_state *part, bg_sampling_progress all);
/* Records what a look found, and sets `done` where sampling is to stop. */
void bg_record_look(bg_effort effort, bg_part_state *part, bg_sampling_progress all,
                    bg_certainty certainty);
/* The heap is counted once, and again only while a count looks like a failure. */
bool bg_should_recount(bg_effort effort, size_t counts, double elapsed, bg_certainty certainty);

/* An arm that is measured alone is settled once its main metric is known to within 2.5%. */
bg_certainty bg_certainty_of_one_arm(bg_arena *scratch, const bg_measurement *measurement,
                                     double seconds);

#endif
