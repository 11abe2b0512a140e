#include "gate/agenda.h"

static void add_items(bg_agenda *agenda, bg_chapter *chapter, const bg_session *session,
                      const bg_source *source, bg_task task)
{
    if (!source->file)
        return;
    const bg_suite_file *head = chapter->head.file;
    BG_EACH(const bg_benchmark, benchmark, source->file->benchmarks) {
        bool lost = !head || !bg_suite_find(head, benchmark->name);
        if (lost != (task == BG_REPORT_MISSING) ||
            !bg_filter_wants(session->arena, session->settings.filters, source->name, benchmark))
            continue;
        bg_precedent precedent =
            bg_precedent_of(session->arena, &agenda->departed, &chapter->base, benchmark);
        BG_PUSH(session->arena, &chapter->items,
                (bg_item){benchmark, precedent, task, agenda->items++, 0});
        agenda->to_measure += task == BG_MEASURE;
    }
}

static void add_chapter(bg_agenda *agenda, const bg_session *session, bg_source head,
                        bg_source base)
{
    bg_chapter chapter = {
        .head = head, .base = base, .precedent = base.file, .base_name = head.name};
    for (size_t i = 0; !chapter.precedent && head.file && i < head.file->benchmarks.count; i++) {
        const bg_benchmark *benchmark = &head.file->benchmarks.items[i];
        bg_precedent old = bg_precedent_of(session->arena, &agenda->departed, &base, benchmark);
        chapter.precedent = old.suite;
        if (old.suite && !base.text.data)
            chapter.base_name = old.suite_name;
    }
    add_items(agenda, &chapter, session, &head, BG_MEASURE);
    add_items(agenda, &chapter, session, &base, BG_REPORT_MISSING);
    if (chapter.items.count)
        BG_PUSH(session->arena, &agenda->chapters, chapter);
}

static bool has_suite(bg_sources sources, const char *name)
{
    BG_EACH(const bg_source, source, sources)
        if (bg_equal(source->name, name))
            return true;
    return false;
}

int bg_agenda_load(bg_agenda *agenda, bg_session *session, bg_error *err)
{
    const bg_project *project = &session->project;
    bg_strings operands = session->settings.suites;
    bg_sources chosen, heads, bases;
    if (bg_sources_load(&chosen, project, agenda->head, operands, err) < 0 ||
        bg_sources_all(&bases, project, agenda->base, err) < 0)
        return -1;
    heads = chosen;
    if (operands.count && bg_sources_all(&heads, project, agenda->head, err) < 0)
        return -1;
    agenda->departed = bg_find_departed(session->arena, bases, heads);

    BG_EACH(const bg_source, head, chosen) {
        bg_source base;
        if (bg_source_at(&base, project, agenda->base, head, err) < 0)
            return -1;
        add_chapter(agenda, session, *head, base);
    }
    BG_EACH(const bg_source, base, bases)
        if (!operands.count && !has_suite(heads, base->name))
            add_chapter(agenda, session, (bg_source){.name = base->name, .path = base->path},
                        *base);
    return agenda->items ? 0 : bg_nothing_matches(session->arena, session->settings.filters, err);
}
