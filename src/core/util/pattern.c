#include "core/util/pattern.h"

#include <regex.h>

bool bg_matches(const char *text, const char *pattern)
{
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}

bg_strings bg_capture_all(bg_arena *arena, const char *text, const char *pattern)
{
    bg_strings found = {0};
    regex_t regex;
    regmatch_t match[2];
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        return found;
    for (int flags = 0; regexec(&regex, text, 2, match, flags) == 0 && match[0].rm_eo > 0;
         flags = REG_NOTBOL) {
        if (match[1].rm_so >= 0)
            BG_PUSH(arena, &found,
                    bg_copy_bytes(arena, text + match[1].rm_so,
                                  (size_t)(match[1].rm_eo - match[1].rm_so)));
        text += match[0].rm_eo;
    }
    regfree(&regex);
    return found;
}

const char *bg_capture(bg_arena *arena, const char *text, const char *pattern)
{
    bg_strings found = bg_capture_all(arena, text, pattern);
    return found.count ? found.items[0] : NULL;
}
