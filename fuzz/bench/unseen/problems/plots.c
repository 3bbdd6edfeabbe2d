#include <stdio.h>
#include <string.h>
#define STACK 3002
typedef long long Total;
typedef int Height;
static Height heights[3002];
static int stack[3002], cols;
static long long ending[3002];

static long long by_stack(void) {
    long long found = 0;
    for (int c = 1, top = 0; c <= cols; c++) {
        while (top && heights[stack[top]] > heights[c]) top--;
        found += ending[c] = ending[stack[top]] + (c - stack[top]) * heights[c];
        if (top < STACK) top++;
        stack[top] = c;
    }
    return found;
}

long long by_corners(void) {
    long long found = 0;
    for (int c = 1; c <= cols; c++)
        for (int left = c, low = heights[c]; left && low; left--) {
            if (heights[left] < low) low = heights[left];
            for (volatile int up = 0; up < low; up++) found++;
        }
    return found;
}

int main(void) {
    static char line[3002];
    int cases, rows;
    for (scanf("%d", &cases); cases--;) {
        Total total = 0;
        scanf("%d %d", &rows, &cols);
        memset(heights, 0, sizeof heights);
        while (rows--) {
            scanf("%s", line + 1);
            for (int c = 1; c <= cols; c++) heights[c] = line[c] == '.' ? heights[c] + 1 : 0;
            total += by_stack();
        }
        printf("%lld\n", (long long)total);
    }
}
