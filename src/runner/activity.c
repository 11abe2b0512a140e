#include "runner/activity.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/map.h"

uint64_t bg_digest_file(const char *path, size_t limit)
{
    char chunk[65536];
    struct stat file;
    int fd =
        stat(path, &file) == 0 && S_ISREG(file.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return 0;
    uint64_t digest = (uint64_t)file.st_size + 1;
    ssize_t got;
    for (size_t done = 0; done < limit && (got = read(fd, chunk, sizeof chunk)) > 0;
         done += (size_t)got)
        digest = bg_hash_bytes(digest, chunk, (size_t)got);
    close(fd);
    return digest;
}

void bg_digest_inputs(bg_observation *seen, int64_t since)
{
    BG_EACH(bg_input, input, seen->inputs)
        if (input->changed >= since)
            input->digest = bg_digest_file(input->path, BG_INPUT_DIGESTED);
}
