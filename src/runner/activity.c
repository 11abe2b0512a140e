#include "runner/activity.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

uint64_t bg_digest_file(const char *path, size_t limit)
{
    enum { WORDS = 8192 };
    struct stat file;
    int fd =
        stat(path, &file) == 0 && S_ISREG(file.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return 0;
    uint64_t digest = (uint64_t)file.st_size + 1;
    for (size_t done = 0; done < limit; done += WORDS * sizeof(uint64_t)) {
        uint64_t words[WORDS] = {0};
        ssize_t got = read(fd, words, sizeof words);
        if (got <= 0)
            break;
        for (size_t i = 0; i * sizeof *words < (size_t)got; i++) {
            digest = (digest ^ words[i]) * 0x9E3779B97F4A7C15u;
            digest ^= digest >> 32;
        }
    }
    close(fd);
    return digest;
}

void bg_digest_inputs(bg_observation *seen, int64_t since)
{
    BG_EACH(bg_input, input, seen->inputs)
        if (input->changed >= since)
            input->digest = bg_digest_file(input->path, BG_INPUT_DIGESTED);
}
