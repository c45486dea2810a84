// Preloaded into a program, this makes opening a file go as wrong as the file's name says.
#undef _FORTIFY_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static void hang(void) {
    for (;;) {
        pause();
    }
}

static void stage_mishap(const char* path) {
    if (strstr(path, "/crash.")) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    } else if (strstr(path, "/hang.")) {
        hang();
    } else if (strstr(path, "/hog.")) {
        (void)mmap(NULL, 700u << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
                   0);
        hang();
    } else if (strstr(path, "/suspends-parent.")) {
        kill(getppid(), SIGSTOP);
        usleep(1200 * 1000);
        kill(getppid(), SIGCONT);
        usleep(50 * 1000);
    } else if (strstr(path, "/kills-parent.")) {
        kill(getppid(), SIGKILL);
        sleep(60);
        puts("the worker outlived its parent");
    }
}

// It takes the place of the C library's.
__attribute__((visibility("default"))) int open_with_mishap(const char* path, int flags, ...) __asm__("open");

int open_with_mishap(const char* path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = has_mode ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    stage_mishap(path);
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
