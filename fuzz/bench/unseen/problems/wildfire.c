#include <stdio.h>
#include <stdlib.h>
#define FIRES 20000
#define NEVER 2000000000
static int burns[402][402], row[FIRES], col[FIRES], start[FIRES], rows, cols, fires;

static void lower(int *time, int other) {
    if (other < *time) *time = other;
}

void by_two_passes(void) {
    for (int fire = 0; fire < fires; fire++) lower(&burns[row[fire]][col[fire]], start[fire]);
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++) lower(&burns[r][c], burns[r - 1][c] + 1), lower(&burns[r][c], burns[r][c - 1] + 1);
    for (int r = rows; r; r--)
        for (int c = cols; c; c--) lower(&burns[r][c], burns[r + 1][c] + 1), lower(&burns[r][c], burns[r][c + 1] + 1);
}

void by_every_pair(void) {
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++)
            for (int fire = 0; fire < fires; fire++) lower(&burns[r][c], start[fire] + abs(r - row[fire]) + abs(c - col[fire]));
}

int main(void) {
    int last = 0;
    scanf("%d %d %d", &rows, &cols, &fires);
    if (fires > FIRES) fires = FIRES;
    for (int fire = 0; fire < fires; fire++) scanf("%d %d %d", &row[fire], &col[fire], &start[fire]);
    for (int r = 0; r <= rows + 1; r++)
        for (int c = 0; c <= cols + 1; c++) burns[r][c] = NEVER;
    by_two_passes();
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++)
            if (burns[r][c] > last) last = burns[r][c];
    printf("%d\n", last);
}
