#include "setup/init.h"

#include <string.h>

#include "detect/detect.h"
#include "detect/recognise.h"
#include "project/source.h"
#include "setup/suite_text.h"
#include "suite/suite.h"
#include "util/file.h"
#include "util/secrets.h"

/* An absolute path into the project would make every commit run the working tree's file. */
static const char *portable_word(const bg_project *project, const char *word, const char *here)
{
    bg_arena *arena = project->arena;
    const char *near = *word == '/' ? bg_path_within(word, here) : NULL;
    const char *far = *word == '/' ? bg_path_within(word, project->root) : NULL;
    if (near)
        return bg_shell_word(arena, bg_path(arena, ".", near));
    if (far)
        return bg_format(arena, "\"$BENCHGATE_ROOT\"/%s", bg_shell_word(arena, far));
    return bg_shell_word(arena, word);
}

/* After the program, or after the script in `python3 sort.py`. */
static const char *name_for(bg_arena *arena, bg_strings words)
{
    const char *word = words.items[0];
    if (!strchr(word, '/') && words.count > 1 && bg_exists(words.items[1]))
        word = words.items[1];
    word = bg_path_name(bg_copy_bytes(arena, word, strcspn(word, "=")));
    const char *name = bg_slug(arena, bg_copy_bytes(arena, word, strcspn(word, ".")), 40);
    return *name ? name : "command";
}

static bg_entry entry_for(const bg_project *project, bg_strings command)
{
    bg_arena *arena = project->arena;
    const char *here = bg_path_resolve(arena, "."), *dir = bg_path_within(here, project->root);
    bg_entry entry = {.dir = dir && *dir ? dir : NULL};
    /* A lone word is a line for the shell, as in `-- 'a | b'`, unless it names a file. */
    if (command.count == 1 && !bg_exists(command.items[0])) {
        entry.run = command.items[0];
        entry.name = name_for(arena, bg_split(arena, entry.run, ' '));
        return entry;
    }
    bg_strings words = {0};
    BG_EACH(const char *, word, command)
        BG_PUSH(arena, &words, portable_word(project, *word, here));
    entry.run = bg_join(arena, words, " ");
    entry.name = name_for(arena, command);
    return entry;
}

typedef struct {
    const char *variable;
    size_t size; /* of its value as the command spells it; 0 where there is none */
} secret;

/* The longest value of a secret variable that the text starts with, inside this kind of quote. */
static secret secret_at(bg_arena *arena, const char *text, char quote)
{
    bg_strings settings = bg_secret_settings();
    secret found = {0};
    BG_EACH(const char *, setting, settings) {
        size_t name = strcspn(*setting, "=");
        const char *value = *setting + name + 1;
        if (bg_equal(bg_mask(arena, value), value)) /* A name has made it exempt. */
            continue;
        value = quote == '\'' ? bg_replace(arena, value, "'", "'\\''") : value;
        if (bg_after(text, value) && strlen(value) > found.size)
            found = (secret){bg_copy_bytes(arena, *setting, name), strlen(value)};
    }
    return found;
}

/* The user's shell has put secrets in place of their variables, and a suite is committed. */
static int restore_variables(bg_entry *entry, bg_arena *arena, bg_error *err)
{
    bg_text line = {.arena = arena};
    char quote = 0;
    for (const char *at = entry->run; *at;) {
        secret found = secret_at(arena, at, quote);
        if (found.size) {
            bg_text_addf(&line,
                         !quote         ? "\"${%s}\""
                         : quote == '"' ? "${%s}"
                                        : "'\"${%s}\"'",
                         found.variable);
            at += found.size;
            continue;
        }
        size_t size = *at == '\\' && quote != '\'' && at[1] ? 2 : 1;
        if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
        bg_text_add_bytes(&line, at, size);
        at += size;
    }
    entry->run = bg_text_string(&line);
    if (bg_equal(bg_mask(arena, entry->run), entry->run))
        return 0;
    return bg_fail(err,
                   "the command holds a password, and a suite is committed: %s\n"
                   "Export the password in a variable such as DB_PASSWORD, and run init again",
                   entry->run);
}

static int refuse_unreadable(const bg_guess *guess, bg_error *err)
{
    return bg_fail(
        err,
        "`%s` runs %s, whose results benchgate cannot read as they are printed. Timing the command "
        "would pass every change, since a harness runs for about the same time however slow "
        "the code is. No suite was written.\n"
        "Give init a command that does a fixed amount of work: benchgate init -- COMMAND\n"
        "Or write a suite whose command gives the harness's results in a `format` that "
        "`benchgate import --help` lists. For `custom-smaller`, that is "
        "[{\"name\": \"parse\", \"unit\": \"ns\", \"value\": 120}]",
        guess->entries.items->run, guess->unreadable);
}

static int plan_suite(bg_init_plan *out, const bg_project *project, bg_init_request request,
                      bg_error *err)
{
    bg_arena *arena = project->arena;
    const char *name = request.name ? bg_suite_name(arena, request.name) : "core";
    if (!*name || *name == '.' || (request.name && bg_after(request.name, "./")))
        return bg_fail(err, "'%s' cannot name a suite; a command goes after --", request.name);
    out->suite = bg_format(arena, "%s/%s.yaml", project->suites, name);
    bg_source twin;
    if (bg_source_at(&twin, project, NULL, &(bg_source){.name = name, .path = out->suite}, err) < 0)
        return -1;
    if (bg_exists(out->suite) || twin.text.data)
        return bg_fail(err,
                       "%s exists already, and init overwrites nothing; edit it, or start another "
                       "suite with `benchgate init NAME -- COMMAND`",
                       bg_project_shown_path(project, twin.text.data ? twin.path : out->suite));

    bg_entry given = request.command.count ? entry_for(project, request.command) : (bg_entry){0};
    if (given.run) {
        bg_secrets_exempt(given.name);
        if (restore_variables(&given, arena, err) < 0)
            return -1;
    }
    out->survey = bg_survey_of(arena, project->root);
    out->guess = given.run ? bg_detect_build(&out->survey, given) : bg_detect_project(&out->survey);
    if (!out->guess.entries.count) {
        out->suite = NULL;
        out->found_nothing = true;
        return request.service ? 0 : bg_fail(err, "%s", BG_NO_BENCHMARK);
    }
    BG_EACH(bg_entry, entry, out->guess.entries)
        if (!entry->format && !entry->stand_in)
            bg_recognise_words(&out->guess, entry, &out->survey);

    const char *text = bg_suite_text(arena, &out->guess);
    bg_suite_file suite;
    if (bg_suite_parse(&suite, arena, (bg_bytes){text, strlen(text)}, name, err) == 0)
        return out->guess.unreadable && !out->guess.likely_format
                   ? refuse_unreadable(&out->guess, err)
                   : 0;
    if (request.command.count)
        return bg_fail(err, "a suite cannot hold this command: it is empty, or not text; check "
                            "what follows --");
    return bg_fail(err, "a suite cannot hold what was guessed (%s); give a command after --",
                   err->message);
}

static bool has_suites(const bg_project *project)
{
    bg_strings names;
    bg_error unreadable;
    if (bg_folder_list(&names, project->arena, project->suites, &unreadable) == 0)
        BG_EACH(const char *, name, names)
            if (!bg_equal(bg_suite_name(project->arena, *name), *name))
                return true;
    return false;
}

int bg_plan_init(bg_init_plan *out, bg_project *project, bg_init_request request, bg_error *err)
{
    *out = (bg_init_plan){0};
    bool wants_suite = request.name || request.command.count || !has_suites(project);
    if (!wants_suite && !request.service)
        return bg_fail(err, "this project has a suite already, and init overwrites nothing; start "
                            "another with `benchgate init NAME -- COMMAND`, or add --ci SERVICE");

    if ((wants_suite && plan_suite(out, project, request, err) < 0) ||
        (request.service && bg_plan_ci_file(&out->ci, project, request.service, err) < 0) ||
        (out->suite && bg_file_check_writable(project->arena, out->suite, err) < 0))
        return -1;
    return out->ci.path ? bg_file_check_writable(project->arena, out->ci.path, err) : 0;
}

static int write_new(const bg_project *project, const char *path, const char *text, bg_error *err)
{
    if (bg_exists(path))
        return bg_fail(err, "%s has appeared meanwhile, and init overwrites nothing",
                       bg_project_shown_path(project, path));
    return bg_file_replace(project->arena, path, (bg_bytes){text, strlen(text)}, err);
}

int bg_init(bg_init_plan *plan, bg_session *session, bg_error *err)
{
    const bg_project *project = &session->project;
    if (plan->suite) {
        plan->trial = bg_try_suite(&plan->guess, session, &plan->survey,
                                   bg_suite_name(session->arena, plan->suite));
        /* A trial that failed, for want of a tool say, has not shown what the harness prints. */
        if (plan->guess.unreadable && !(plan->guess.likely_format && plan->trial.failure))
            return refuse_unreadable(&plan->guess, err);
        if (plan->guess.unreadable)
            plan->guess.entries.items->format = plan->guess.likely_format;
        if (write_new(project, plan->suite, bg_suite_text(session->arena, &plan->guess), err) < 0)
            return -1;
    }
    return plan->ci.path ? write_new(project, plan->ci.path, plan->ci.text, err) : 0;
}
