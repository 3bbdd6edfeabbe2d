#include <stdio.h>
typedef long long Seconds;
typedef int Stamp;
static char map[502][502];
static Stamp reached[502][502];

int main(void) {
    int rows, cols, r, c;
    long long given;
    scanf("%d %d %lld", &rows, &cols, &given);
    for (r = 1; r <= rows; r++) scanf("%s", map[r] + 1);
    scanf("%d %d", &r, &c);
    Seconds end = given;
    for (Seconds now = 1; now <= end; now++) {
        if (reached[r][c]) end = now - 1 + (end - now + 1) % (now - reached[r][c]);
        if (now > end) break;
        reached[r][c] = now;
        char arrow = map[r][c];
        r += (arrow == 'v') - (arrow == '^'), c += (arrow == '>') - (arrow == '<');
        if (!map[r][c]) return !printf("falls %lld\n", (long long)now);
    }
    printf("%d %d\n", r, c);
}
