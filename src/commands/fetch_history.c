#include "commands/fetch_history.h"

#include "os/embed.h"
#include "project/ci/service.h"

BG_EMBED(fetch_script, "ci/fetch-history")

static bg_strings wanted_by_service(bg_arena *arena)
{
    bg_service service = bg_service_from_environment(arena);
    /* A request may be meant for any branch if the service does not name one. */
    const char *branch = service.target_branch ? service.target_branch
                         : service.merge_ref   ? "*"
                                               : service.default_branch;
    const char *others[] = {service.merge_ref, service.target_commit, service.merge_base,
                            service.merged_onto, service.target_branch ? NULL : service.before};
    bg_strings wanted = {0};
    BG_PUSH(arena, &wanted, branch ? branch : "");
    for (size_t i = 0; i < BG_COUNT(others); i++)
        if (others[i])
            BG_PUSH(arena, &wanted, others[i]);
    return wanted;
}

bg_strings bg_fetch_history_command_line(bg_arena *arena, bg_strings operands)
{
    const char *start[] = {"/bin/sh", "-c", fetch_script().data, "fetch-history"};
    bg_strings words = {0}, wanted = operands.count ? operands : wanted_by_service(arena);
    for (size_t i = 0; i < BG_COUNT(start); i++)
        BG_PUSH(arena, &words, start[i]);
    BG_EACH(const char *, word, wanted)
        BG_PUSH(arena, &words, *word);
    BG_PUSH(arena, &words, NULL);
    return words;
}
