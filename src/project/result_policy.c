#include "project/result_policy.h"

#include "core/model/picks.h"
#include "core/util/file.h"

bg_named_policy bg_policy_of(const bg_benchmark *benchmark)
{
    return benchmark ? (bg_named_policy){&benchmark->policy, benchmark->name}
                     : (bg_named_policy){0};
}

bg_policy bg_result_policy(bg_arena *arena, bg_named_policy owner, const char *result,
                           const char *stage_of)
{
    bg_policy policy = *owner.policy;
    policy.is_for_stage = stage_of != NULL;
    if (stage_of)
        policy.budgets = (bg_limits){0};
    BG_EACH(const bg_policy_entry, entry, owner.policy->results) {
        if (!bg_entry_picks(arena, entry, owner.name, result))
            continue;
        bg_limits budgets = policy.budgets;
        bg_policy_apply(&policy, arena, entry);
        if (stage_of && bg_entry_picks(arena, entry, owner.name, stage_of))
            policy.budgets = budgets;
    }
    return policy;
}

static const char *renamed(bg_arena *arena, const char *result, const char *from, const char *to)
{
    const char *rest = result ? bg_path_within(result, from) : NULL;
    return rest ? bg_path(arena, to, rest) : result;
}

bg_policy bg_stricter_result_policy(const char **loosened, bg_arena *arena, bg_named_policy base,
                                    bg_named_policy head, const char *result, const char *stage_of)
{
    *loosened = NULL;
    if (!base.policy || !head.policy)
        return base.policy || head.policy
                   ? bg_result_policy(arena, head.policy ? head : base, result, stage_of)
                   : bg_policy_default();
    bg_policy after = bg_result_policy(arena, head, result, stage_of);
    bg_policy before = bg_result_policy(arena, base, renamed(arena, result, head.name, base.name),
                                        renamed(arena, stage_of, head.name, base.name));
    return bg_policy_stricter(loosened, arena, &before, &after);
}
