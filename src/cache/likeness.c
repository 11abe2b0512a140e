#include "cache/likeness.h"

#include <elf.h>
#include <string.h>

#include "os/files.h"
#include "util/file.h"

enum { LARGEST = 1 << 30 };

/* Its data is NULL where the file ends sooner. */
static bg_bytes slice(bg_bytes file, uint64_t start, uint64_t size)
{
    return start <= file.size && size <= file.size - start ? (bg_bytes){file.data + start, size}
                                                           : (bg_bytes){0};
}

static bool are_equal(bg_bytes one, bg_bytes other)
{
    return one.data && other.data && one.size == other.size &&
           memcmp(one.data, other.data, one.size) == 0;
}

typedef struct {
    bg_bytes file, segments, sections, names;
    Elf64_Ehdr header;
} program;

static Elf64_Shdr section_of(const program *p, size_t number)
{
    Elf64_Shdr section;
    memcpy(&section, p->sections.data + number * sizeof section, sizeof section);
    return section;
}

/* Linkers put the table of sections last. Anything after it was appended, to be read as data. */
static bool open_program(program *p, bg_bytes file)
{
    if (file.size < sizeof p->header || memcmp(file.data, ELFMAG, SELFMAG) != 0 ||
        file.data[EI_CLASS] != ELFCLASS64)
        return false;
    p->file = file;
    memcpy(&p->header, file.data, sizeof p->header);
    p->segments = slice(file, p->header.e_phoff, p->header.e_phnum * sizeof(Elf64_Phdr));
    p->sections = slice(file, p->header.e_shoff, p->header.e_shnum * sizeof(Elf64_Shdr));
    if (!p->sections.data || p->header.e_shstrndx >= p->header.e_shnum ||
        p->header.e_shoff + p->sections.size != file.size)
        return false;
    Elf64_Shdr names = section_of(p, p->header.e_shstrndx);
    p->names = slice(file, names.sh_offset, names.sh_size);
    return p->names.data;
}

/* A section that is not loaded may still be read, as a bundled interpreter reads its scripts. */
static bool has_no_effect(const program *p, Elf64_Shdr section)
{
    static const char *const beginnings[] = {".debug_", ".zdebug_",       ".symtab",
                                             ".strtab", ".gnu_debuglink", ".note.gnu.build-id"};
    const char *name = section.sh_name < p->names.size ? p->names.data + section.sh_name : "";
    for (size_t i = 0; i < BG_COUNT(beginnings); i++)
        if (bg_after(name, beginnings[i]))
            return true;
    return section.sh_type == SHT_NOBITS;
}

static bool are_same_program(const program *a, const program *b)
{
    if (a->header.e_entry != b->header.e_entry || !are_equal(a->segments, b->segments) ||
        a->sections.size != b->sections.size)
        return false;
    for (size_t i = 0; i < a->header.e_shnum; i++) {
        Elf64_Shdr one = section_of(a, i), other = section_of(b, i);
        if (one.sh_addr != other.sh_addr ||
            (!(has_no_effect(a, one) && has_no_effect(b, other)) &&
             !are_equal(slice(a->file, one.sh_offset, one.sh_size),
                        slice(b->file, other.sh_offset, other.sh_size))))
            return false;
    }
    return true;
}

/* A link's target stands for its content. */
static bg_bytes content_of(bg_arena *arena, const char *path)
{
    const char *target = bg_link_target(arena, path);
    bg_bytes content = {target, strlen(target)};
    bg_error unreadable;
    return *target || bg_file_read(&content, arena, path, LARGEST, &unreadable) == 0
               ? content
               : (bg_bytes){0};
}

static bool is_text(bg_bytes content)
{
    return content.data && strlen(content.data) == content.size;
}

bool bg_are_same_product(bg_arena *arena, const char *path, const char *one_tree,
                         const char *other_tree)
{
    bg_arena *scratch = bg_arena_child(arena);
    const char *one_path = bg_path(scratch, one_tree, path);
    const char *other_path = bg_path(scratch, other_tree, path);
    bg_bytes one = content_of(scratch, one_path), other = content_of(scratch, other_path);
    struct stat a, b;
    program first, second;
    bool same = lstat(one_path, &a) == 0 && lstat(other_path, &b) == 0 &&
                !((a.st_mode ^ b.st_mode) & (S_IFMT | S_IXUSR));
    if (is_text(one) && is_text(other))
        same = same && bg_equal(one.data, bg_replace(scratch, other.data, other_tree, one_tree));
    else
        same = same && open_program(&first, one) && open_program(&second, other) &&
               are_same_program(&first, &second);
    bg_arena_free(scratch);
    return same;
}
