#include "os/programs.h"

#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

bool bg_is_machine_code(const char *path)
{
    char start[4];
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool found = fd >= 0 && pread(fd, start, sizeof start, 0) == sizeof start &&
                 memcmp(start, "\177ELF", sizeof start) == 0;
    if (fd >= 0)
        close(fd);
    return found;
}

/* Given an arena, this also copies the section's content to *content. */
static bg_section read_section(bg_bytes *content, bg_arena *arena, const char *path,
                               const char *name)
{
    bg_section found = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    elf_version(EV_CURRENT);
    Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL);
    GElf_Ehdr file;
    GElf_Shdr header;
    size_t names;
    bool has_names = elf && gelf_getehdr(elf, &file) && elf_getshdrstrndx(elf, &names) == 0;
    for (Elf_Scn *each = NULL; has_names && !found.size && (each = elf_nextscn(elf, each));) {
        if (!gelf_getshdr(each, &header) || !bg_equal(elf_strptr(elf, names, header.sh_name), name))
            continue;
        found = (bg_section){header.sh_addr - file.e_entry, header.sh_size};
        const Elf_Data *data = arena ? elf_rawdata(each, NULL) : NULL;
        if (data && data->d_buf)
            *content = (bg_bytes){bg_copy_bytes(arena, data->d_buf, data->d_size), data->d_size};
    }
    elf_end(elf);
    if (fd >= 0)
        close(fd);
    return found;
}

bg_bytes bg_read_code(bg_arena *arena, const char *path)
{
    bg_bytes code = {0};
    read_section(&code, arena, path, ".text");
    return code;
}

bg_section bg_find_section(const char *path, const char *name)
{
    return read_section(NULL, NULL, path, name);
}

bool bg_is_static_program(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ElfW(Ehdr) file;
    ElfW(Phdr) segment;
    bool is_static = pread(fd, &file, sizeof file, 0) == sizeof file &&
                     memcmp(file.e_ident, ELFMAG, SELFMAG) == 0 &&
                     file.e_phentsize == sizeof segment;
    for (size_t i = 0; is_static && i < file.e_phnum; i++) {
        off_t offset = (off_t)(file.e_phoff + i * sizeof segment);
        is_static = pread(fd, &segment, sizeof segment, offset) == sizeof segment &&
                    segment.p_type != PT_INTERP;
    }
    close(fd);
    return is_static;
}

/* Returns part of a file. The result has no data where the file is too short. */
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

static bool have_same_sections(const program *a, const program *b)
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

bool bg_are_same_program(bg_bytes one, bg_bytes other)
{
    program a, b;
    return open_program(&a, one) && open_program(&b, other) && have_same_sections(&a, &b);
}
