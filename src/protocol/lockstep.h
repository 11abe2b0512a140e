/*
 * The arms start together, and each asks before it times a row, and again afterwards. Once all are
 * asking, they time the row. Where each can tell its own time from the others', they do that at
 * once on one core, so that the kernel gives them turns; otherwise they do it one after the other.
 *
 * BENCHGATE_TURNS holds the arm's number and two pipes. To ask, an arm writes one byte to the
 * first: four times its number, plus its state. The answer on the second is three bytes: the core
 * to move to plus one, or 0, with the lower byte first; and whether the others will be there too.
 */
#ifndef BG_PROTOCOL_LOCKSTEP_H
#define BG_PROTOCOL_LOCKSTEP_H

typedef enum { BG_BUSY, BG_HAS_TIMED, BG_NEEDS_MACHINE, BG_CAN_SHARE_CORE } bg_arm_state;

#endif
