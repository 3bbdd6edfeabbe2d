// pass: the two greatest heights below each vertex
#include <stdio.h>
int head[200005], next[400005], to[400005], edges, best;
void add(int a, int b) { to[++edges] = b, next[edges] = head[a], head[a] = edges; }
int height(int u, int parent) {
    int first = 0, second = 0;
    for (int e = head[u]; e; e = next[e]) {
        if (to[e] == parent) continue;
        int h = height(to[e], u) + 1;
        if (h > first) second = first, first = h;
        else if (h > second) second = h;
    }
    if (first + second > best) best = first + second;
    return first;
}
int main(void) {
    int n, a, b;
    for (scanf("%d", &n); --n;) scanf("%d %d", &a, &b), add(a, b), add(b, a);
    height(1, 0);
    printf("%d\n", best);
}
