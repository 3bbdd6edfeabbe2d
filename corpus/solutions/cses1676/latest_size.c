// wrong-answer: it prints the size of the component that has just grown
#include <stdio.h>
int up[100005], size[100005];
int find(int v) { return up[v] ? up[v] = find(up[v]) : v; }
int main(void) {
    int n, m, a, b, largest = 1;
    scanf("%d %d", &n, &m);
    for (int v = 1; v <= n; v++) size[v] = 1;
    while (m--) {
        scanf("%d %d", &a, &b);
        a = find(a), b = find(b);
        if (a != b) up[a] = b, size[b] += size[a], n--;
        largest = size[b];
        printf("%d %d\n", n, largest);
    }
}
