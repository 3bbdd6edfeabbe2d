/* Forks the program once for each request, which is far cheaper than starting it. See run/fork_server.py. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHANNEL 3

/* It returns only in the children. */
void gridfuzz_serve(void) {
    int64_t allowed;
    while (read(CHANNEL, &allowed, sizeof allowed) == sizeof allowed) {
        int status;
        struct rusage usage;
        pid_t child = fork();
        if (child == 0) {
            struct itimerval timer = {{0, 0}, {allowed / 1000000, allowed % 1000000}};
            setpgid(0, 0);
            setitimer(ITIMER_PROF, &timer, 0);
            close(CHANNEL);
            return;
        }
        if (child < 0 || wait4(child, &status, 0, &usage) < 0) break;
        kill(-child, SIGKILL);
        timeradd(&usage.ru_utime, &usage.ru_stime, &usage.ru_utime);
        int64_t reply[] = {status, usage.ru_utime.tv_sec * 1000000 + usage.ru_utime.tv_usec, usage.ru_maxrss};
        if (write(CHANNEL, reply, sizeof reply) < 0) break;
    }
    _exit(0);
}
