#include "harness/common/arguments.h"

#include <string.h>

#include "harness/common/command.h"

bg_arguments bg_take_arguments(bg_arena *arena, bg_call *call, size_t first, const char *valued)
{
    bg_strings words = call->command.argv;
    bg_arguments arguments = {0};
    for (size_t at = first; at < words.count; at++) {
        const char *word = words.items[at];
        size_t size = strcspn(word, "=");
        const char *flag = bg_copy_bytes(arena, word, size);
        bg_argument argument = {word, NULL};
        if (*word != '-')
            argument = (bg_argument){BG_NO_FLAG, word};
        else if (bg_is_among(flag, valued) && word[size])
            argument = (bg_argument){flag, word + size + 1};
        else if (bg_is_among(flag, valued))
            argument.value = ++at < words.count ? words.items[at] : "";
        BG_PUSH(arena, &arguments, argument);
    }
    call->command.argv.count = first;
    *call = bg_call_with(arena, *call, NULL);
    return arguments;
}

bool bg_has_argument(bg_arguments arguments, const char *flag)
{
    BG_EACH(const bg_argument, argument, arguments)
        if (bg_equal(argument->flag, flag))
            return true;
    return false;
}

bg_arguments bg_arguments_without(bg_arena *arena, bg_arguments arguments, const char *flags)
{
    bg_arguments kept = {0};
    BG_EACH(const bg_argument, argument, arguments)
        if (!bg_is_among(argument->flag, flags))
            BG_PUSH(arena, &kept, *argument);
    return kept;
}

bg_call bg_call_with_arguments(bg_arena *arena, bg_call call, bg_arguments arguments)
{
    call.command.argv.capacity = 0; /* Adding a word now copies the shared list. */
    BG_EACH(const bg_argument, argument, arguments) {
        if (!bg_equal(argument->flag, BG_NO_FLAG))
            BG_PUSH(arena, &call.command.argv, argument->flag);
        if (argument->value)
            BG_PUSH(arena, &call.command.argv, argument->value);
    }
    return bg_call_with(arena, call, NULL);
}

void bg_replace_arguments(bg_arena *arena, bg_arguments *arguments, const char *replaced,
                          const char *flag, const char *value)
{
    *arguments = bg_arguments_without(arena, *arguments, replaced);
    BG_PUSH(arena, arguments, (bg_argument){flag, value});
}

void bg_add_default(bg_arena *arena, bg_arguments *arguments, const char *flag, const char *value)
{
    if (!bg_has_argument(*arguments, flag))
        BG_PUSH(arena, arguments, (bg_argument){flag, value});
}
