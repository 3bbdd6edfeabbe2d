// wrong-answer: it sorts the numbers by their values
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char numbers[10005][12];
int by_text(const void *a, const void *b) { return (atoll(a) > atoll(b)) - (atoll(a) < atoll(b)); }
int main(void) {
    int t, n;
    for (scanf("%d", &t); t--;) {
        int consistent = 1;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) scanf("%s", numbers[i]);
        qsort(numbers, n, sizeof *numbers, by_text);
        for (int i = 1; i < n; i++) consistent &= !!strncmp(numbers[i - 1], numbers[i], strlen(numbers[i - 1]));
        puts(consistent ? "YES" : "NO");
    }
}
