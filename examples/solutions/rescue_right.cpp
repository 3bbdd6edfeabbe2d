// pass: Dijkstra's search from Angel
#include <cstdio>
#include <queue>
#include <utility>

char prison[200][201];

int quickest(int n, int m) {
    std::priority_queue<std::pair<int, int>> waiting;  // minus the minutes, and the cell
    for (int at = 0; at < n * m; at++)
        if (prison[at / m][at % m] == 'a') waiting.push({0, at}), prison[at / m][at % m] = '#';
    while (!waiting.empty()) {
        auto [minutes, at] = waiting.top();
        waiting.pop();
        for (auto [y, x] : {std::pair{at / m - 1, at % m}, {at / m + 1, at % m}, {at / m, at % m - 1}, {at / m, at % m + 1}}) {
            if (y < 0 || y >= n || x < 0 || x >= m || prison[y][x] == '#') continue;
            if (prison[y][x] == 'r') return 1 - minutes;
            waiting.push({minutes - 1 - (prison[y][x] == 'x'), y * m + x});
            prison[y][x] = '#';
        }
    }
    return -1;
}

int main() {
    for (int n, m; scanf("%d %d", &n, &m) == 2;) {
        for (int row = 0; row < n; row++) scanf("%s", prison[row]);
        int best = quickest(n, m);
        if (best < 0) puts("Poor ANGEL has to stay in the prison all his life.");
        else printf("%d\n", best);
    }
}
