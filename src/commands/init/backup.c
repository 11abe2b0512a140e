#include "commands/init/backup.h"

#include <fcntl.h>
#include <string.h>

#include "core/util/file.h"
#include "harness/common/survey.h"

/* Files of results fit these limits, which keep large data sets and programs out of memory. */
enum { LARGEST_FILE = 16 << 20, LARGEST_BACKUP = 256 << 20, MOST_FILES = 100000 };

void bg_backup_add(bg_backup *backup, const char *path)
{
    bg_saved_file file = {.path = path};
    bg_error unreadable;
    if (bg_map_get(&backup->index, path, NULL) || lstat(path, &file.status) < 0 ||
        !S_ISREG(file.status.st_mode) || backup->size > LARGEST_BACKUP ||
        bg_file_read(&file.content, backup->arena, path, LARGEST_FILE, &unreadable) < 0)
        return;
    backup->size += file.content.size;
    bg_map_put(backup->arena, &backup->index, path, backup->files.count);
    BG_PUSH(backup->arena, &backup->files, file);
}

void bg_backup_add_project(bg_backup *backup, const char *root)
{
    bg_arena *arena = backup->arena;
    bg_strings folders = {0};
    BG_PUSH(arena, &folders, root);
    for (size_t i = 0, seen = 0; i < folders.count && seen < MOST_FILES; i++) {
        bg_strings names;
        bg_error unreadable;
        bg_folder_list(&names, arena, folders.items[i], &unreadable);
        seen += names.count;
        BG_EACH(const char *, name, names) {
            const char *path = bg_path(arena, folders.items[i], *name);
            struct stat file;
            if (lstat(path, &file) < 0 || !S_ISDIR(file.st_mode))
                bg_backup_add(backup, path);
            else if (!bg_equal(*name, ".git") && !bg_is_foreign_folder(arena, path))
                BG_PUSH(arena, &folders, path);
        }
    }
}

const bg_saved_file *bg_backup_find_changed(const bg_backup *backup, const char *path)
{
    size_t at;
    if (!bg_map_get(&backup->index, path, &at))
        return NULL;
    const bg_saved_file *file = &backup->files.items[at];
    bg_bytes now;
    bg_error gone;
    bool changed = bg_file_read(&now, backup->arena, path, file->content.size, &gone) < 0 ||
                   now.size != file->content.size ||
                   memcmp(now.data, file->content.data, now.size) != 0;
    return changed ? file : NULL;
}

int bg_backup_write(bg_arena *arena, const bg_saved_file *file, const char *path, bg_error *err)
{
    if (bg_file_replace(arena, path, file->content, err) < 0)
        return -1;
    chmod(path, file->status.st_mode & ACCESSPERMS);
    utimensat(AT_FDCWD, path, (struct timespec[]){file->status.st_atim, file->status.st_mtim}, 0);
    return 0;
}
