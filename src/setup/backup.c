#include "setup/backup.h"

#include <fcntl.h>
#include <string.h>

#include "util/file.h"

/* A file of results is far smaller than this, and a data set or a program need not be. */
enum { LARGEST_FILE = 16 << 20, LARGEST_BACKUP = 256 << 20 };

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

void bg_backup_add_folder(bg_backup *backup, const char *folder)
{
    bg_strings names;
    bg_error unreadable;
    bg_folder_list(&names, backup->arena, folder, &unreadable);
    BG_EACH(const char *, name, names)
        bg_backup_add(backup, bg_path(backup->arena, folder, *name));
}

int bg_backup_restore(bool *changed, const bg_backup *backup, const char *path, bg_error *err)
{
    size_t at;
    *changed = false;
    if (!bg_map_get(&backup->index, path, &at))
        return 0;
    const bg_saved_file *file = &backup->files.items[at];
    bg_bytes now;
    bg_error gone;
    *changed = bg_file_read(&now, backup->arena, path, file->content.size, &gone) < 0 ||
               now.size != file->content.size ||
               memcmp(now.data, file->content.data, now.size) != 0;
    if (!*changed)
        return 0;
    if (bg_file_replace(backup->arena, path, file->content, err) < 0)
        return -1;
    chmod(path, file->status.st_mode & ACCESSPERMS);
    utimensat(AT_FDCWD, path, (struct timespec[]){file->status.st_atim, file->status.st_mtim}, 0);
    return 0;
}
