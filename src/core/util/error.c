#include "core/util/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void bg_error_set(bg_error *err, const char *format, ...)
{
    bg_error fresh; /* The arguments may point into *err. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    memcpy(err->message, fresh.message, strlen(fresh.message) + 1);
}

void bg_error_prefix(bg_error *err, const char *format, ...)
{
    char context[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    bg_error_set(err, "%s: %s", context, err->message);
}
