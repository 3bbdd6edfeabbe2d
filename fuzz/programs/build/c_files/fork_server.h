/* Forks the program once for each input, which is far cheaper than starting it. See run/fork_server.py. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHANNEL = 3, INPUTS = 6, OUTPUTS = 7, MOST_INPUTS = 64 };

static struct { int64_t microseconds, lengths[MOST_INPUTS]; } request;
static struct { int64_t status, microseconds, kilobytes, output_end; } replies[MOST_INPUTS];

static int feed(off_t *from, int64_t length) {
    if (lseek(0, 0, SEEK_SET) || ftruncate(0, length)) return 0;
    return sendfile(0, INPUTS, from, length) == length && !lseek(0, 0, SEEK_SET);
}

/* Every run starts with an empty output, since one that opens /dev/stdout would wipe out what came before. */
static int collect(int64_t *end) {
    off_t from = 0, length = lseek(1, 0, SEEK_END);
    *end += length;
    return sendfile(OUTPUTS, 1, &from, length) == length && !ftruncate(1, 0) && !lseek(1, 0, SEEK_SET);
}

/* It returns only in the children. A request ends early at a run that fails, or once its time has gone. */
void gridfuzz_serve(void) {
    for (ssize_t bytes; (bytes = read(CHANNEL, &request, sizeof request)) > 0;) {
        int done = 0, status = 0;
        off_t from = 0;
        for (int64_t used = 0, end = 0; done < bytes / 8 - 1 && !status && used <= request.microseconds; done++) {
            struct rusage usage;
            pid_t child = feed(&from, request.lengths[done]) ? fork() : -1;
            if (child == 0) {
                struct itimerval timer = {{0, 0}, {request.microseconds / 1000000, request.microseconds % 1000000}};
                setpgid(0, 0);
                setitimer(ITIMER_PROF, &timer, 0);
                close(CHANNEL);
                return;
            }
            if (child < 0 || wait4(child, &status, 0, &usage) < 0) _exit(1);
            kill(-child, SIGKILL);
            timeradd(&usage.ru_utime, &usage.ru_stime, &usage.ru_utime);
            replies[done].status = status;
            used += replies[done].microseconds = usage.ru_utime.tv_sec * 1000000 + usage.ru_utime.tv_usec;
            replies[done].kilobytes = usage.ru_maxrss;
            if (!collect(&end)) _exit(1);
            replies[done].output_end = end;
        }
        if (write(CHANNEL, replies, done * sizeof *replies) < 0) break;
    }
    _exit(0);
}
