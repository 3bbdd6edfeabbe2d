// wrong-answer: a cell that no monster reaches counts as unsafe
#include <stdio.h>
#include <string.h>

static const int DOWN[4] = {0, 1, 0, -1}, RIGHT[4] = {-1, 0, 1, 0};
static char grid[1000][1002], came[1000000], path[1000001];
static int rows, cols, monster[1000000], mine[1000000], queue[1000000];

// Gives the last cell of the boundary that it reaches ahead of the rival, or -1.
static int search(char who, int *time, const int *rival) {
    int head = 0, tail = 0, last = -1;
    memset(time, -1, rows * cols * sizeof *time);
    for (int at = 0; at < rows * cols; at++)
        if (grid[at / cols][at % cols] == who) time[queue[tail++] = at] = 0;
    while (head < tail) {
        int here = queue[head++];
        for (int way = 0; way < 4; way++) {
            int r = here / cols + DOWN[way], c = here % cols + RIGHT[way], at = r * cols + c;
            if (r < 0 || r >= rows || c < 0 || c >= cols) last = here;
            else if (grid[r][c] != '#' && time[at] < 0 && (!rival || rival[at] > time[here] + 1))
                time[queue[tail++] = at] = time[here] + 1, came[at] = way;
        }
    }
    return last;
}

int main(void) {
    scanf("%d %d", &rows, &cols);
    for (int row = 0; row < rows; row++) scanf("%s", grid[row]);
    search('M', monster, NULL);
    int end = search('A', mine, monster);
    if (end < 0) return puts("NO"), 0;
    for (int at = end; mine[at]; at -= DOWN[(int)came[at]] * cols + RIGHT[(int)came[at]]) path[mine[at] - 1] = "LDRU"[(int)came[at]];
    printf("YES\n%d\n%s\n", mine[end], path);
}
