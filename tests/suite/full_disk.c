// Preloaded by refusals.rs: no regular file grows past 1000 bytes. `ulimit -f` will not do, since
// newer versions of lavapipe keep device memory in a file too. With SIGNAL set, the write goes
// through, and the signal of that number comes in the middle of it.

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t write(int file, const void *bytes, size_t count) {
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size + count > 1000) {
        if (!getenv("SIGNAL")) {
            errno = ENOSPC;
            return -1;
        }
        raise(atoi(getenv("SIGNAL")));
    }
    return syscall(SYS_write, file, bytes, count);
}
