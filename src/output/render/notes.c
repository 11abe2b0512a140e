#include "output/render/notes.h"

enum { NAMED = 3 };

struct bg_note {
    const char *text;
    const char *subjects[NAMED]; /* the first few subjects that share the note */
    size_t count;
};

void bg_notes_add(bg_notes *notes, const char *text, const char *subject)
{
    if (!text)
        return;
    size_t at = notes->all.count;
    if (!bg_map_get(&notes->index, text, &at)) {
        bg_map_put(notes->arena, &notes->index, text, at);
        BG_PUSH(notes->arena, &notes->all, (struct bg_note){.text = text});
    }
    struct bg_note *note = &notes->all.items[at];
    if (note->count < NAMED)
        note->subjects[note->count] = subject;
    note->count++;
}

bool bg_notes_shared(const bg_notes *notes, const char *text)
{
    size_t at;
    return bg_map_get(&notes->index, text, &at) && notes->all.items[at].count > 1;
}

static const char *with_subjects(bg_arena *arena, const struct bg_note *note)
{
    bg_strings named = {.items = (const char **)note->subjects,
                        .count = note->count > NAMED ? NAMED - 1 : note->count};
    const char *rest =
        note->count > NAMED ? bg_format(arena, " and %zu more", note->count - named.count) : "";
    return bg_format(arena, "%s (%s%s)", note->text, bg_join(arena, named, ", "), rest);
}

void bg_notes_list_shared(bg_strings *out, const bg_notes *notes, size_t total)
{
    BG_EACH(const struct bg_note, note, notes->all)
        if (note->count > 1)
            BG_PUSH(notes->arena, out,
                    note->count >= total ? note->text : with_subjects(notes->arena, note));
}
