// pass: flood fill
#include <stdio.h>

char tiles[20][21];
int w, h;

int flood(int y, int x) {
    if (y < 0 || y >= h || x < 0 || x >= w || tiles[y][x] == '#') return 0;
    tiles[y][x] = '#';
    return 1 + flood(y - 1, x) + flood(y + 1, x) + flood(y, x - 1) + flood(y, x + 1);
}

int main(void) {
    while (scanf("%d %d", &w, &h) == 2 && w > 0) {
        int man = 0;
        for (int y = 0; y < h; y++) scanf("%s", tiles[y]);
        while (tiles[man / w][man % w] != '@') man++;
        printf("%d\n", flood(man / w, man % w));
    }
    return 0;
}
