// wrong-answer: its tree has 32 bits
#include <stdio.h>
int n, q, x[200005];
unsigned tree[200005];
void add(int i, int change) { for (; i <= n; i += i & -i) tree[i] += change; }
long long upto(int i) { return i ? tree[i] + upto(i & (i - 1)) : 0; }
int main(void) {
    int kind, a, b;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) scanf("%d", &x[i]), add(i, x[i]);
    while (q--) {
        scanf("%d %d %d", &kind, &a, &b);
        if (kind == 1) add(a, b - x[a]), x[a] = b;
        else printf("%lld\n", upto(b) - upto(a - 1));
    }
}
