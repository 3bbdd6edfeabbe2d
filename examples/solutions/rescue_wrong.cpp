// wrong-answer: a plain queue, though passing a guard takes longer than a step
#include <cstdio>
#include <cstring>
#include <queue>

char prison[202][202];
int minutes[202 * 202];

int quickest(const char *cells, int angel) {
    std::queue<int> waiting;
    memset(minutes, -1, sizeof minutes);
    minutes[angel] = 0;
    for (waiting.push(angel); !waiting.empty(); waiting.pop()) {
        int at = waiting.front();
        if (cells[at] == 'r') return minutes[at];
        for (int to : {at - 1, at + 1, at - 202, at + 202})
            if (cells[to] && cells[to] != '#' && minutes[to] < 0)
                minutes[to] = minutes[at] + 1 + (cells[to] == 'x'), waiting.push(to);
    }
    return -1;
}

int main() {
    for (int n, m; scanf("%d %d", &n, &m) == 2;) {
        memset(prison, 0, sizeof prison);
        for (int row = 1; row <= n; row++) scanf("%s", prison[row] + 1);
        const char *cells = (const char *)prison;
        int best = quickest(cells, (const char *)memchr(cells, 'a', sizeof prison) - cells);
        if (best < 0) puts("Poor ANGEL has to stay in the prison all his life.");
        else printf("%d\n", best);
    }
}
