/* What the compilers of old Windows judges provided without being asked. Used only after a plain build fails. */
#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __int64 long long
#define __int32 int
#define __cdecl
#define _tmain main
#define _TCHAR char
#define printf_s printf
#define getch getchar
#define _getch getchar
#define stricmp strcasecmp
#define _stricmp strcasecmp
#define _abs64 llabs
#define _countof(array) (sizeof(array) / sizeof((array)[0]))

/* libstdc++ has variables of these two names, so in C++ they cannot be macros. */
#ifdef __cplusplus
template <class A, class B> __decltype(A() + B()) __min(A a, B b) { return a < b ? a : b; }
template <class A, class B> __decltype(A() + B()) __max(A a, B b) { return a > b ? a : b; }
#else
#define __min(a, b) ((a) < (b) ? (a) : (b))
#define __max(a, b) ((a) > (b) ? (a) : (b))
#endif

#ifdef __cplusplus
extern "C"
#endif
char *gets(char *);

static __inline__ char *old_judge_gets_s(char *line, size_t size) {
    if (!fgets(line, (int)size, stdin)) return 0;
    line[strcspn(line, "\n")] = 0;
    return line;
}
#define OLD_JUDGE_GETS_S(line, size, ...) old_judge_gets_s(line, size)
#define gets_s(...) OLD_JUDGE_GETS_S(__VA_ARGS__, sizeof(OLD_JUDGE_FIRST(__VA_ARGS__, 0)), 0)
#define OLD_JUDGE_FIRST(first, ...) first

/* scanf_s takes a size after each %c, %s and %[, which scanf must not see. */
static __inline__ int scanf_s(const char *format, ...) {
    void *to[16] = {0};
    const char *at;
    int count = 0;
    va_list arguments;
    va_start(arguments, format);
    for (at = strchr(format, '%'); at && at[1] && count < 16; at = strchr(at + 1, '%')) {
        if (*++at == '%' || *at == '*') continue;
        at += strspn(at, "0123456789hlLz");
        to[count++] = va_arg(arguments, void *);
        if (*at == 'c' || *at == 's' || *at == '[') (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
    return scanf(format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9], to[10], to[11],
                 to[12], to[13], to[14], to[15]);
}
