/*
 * Lists what a Go test binary is made from. Each binary holds its tree's path, so two arms' always
 * differ, and only their sources show whether they are the same program.
 */
#ifndef BG_HARNESS_GO_INPUTS_H
#define BG_HARNESS_GO_INPUTS_H

#include "harness/common/driver.h"

/* Gives a program that `go test` has built its `lister`, or else its `doubt`. */
void bg_add_go_lister(bg_program *program, const bg_driver_request *request, const bg_call *go_test,
                      const char *go);
int bg_list_go_inputs(bg_program *program, const bg_driver_request *request, bg_error *err);

#endif
