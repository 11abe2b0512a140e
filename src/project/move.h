/* Following a project that a change moves to another folder of its repository. */
#ifndef BG_PROJECT_MOVE_H
#define BG_PROJECT_MOVE_H

#include "project/project.h"

/* Sets former_root if the project has moved since `base`. A NULL `head` is the working tree. */
int bg_project_follow_move(bg_project *project, const char *base, const char *head, bg_error *err);

#endif
