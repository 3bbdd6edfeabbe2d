#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
int up[200005], sz[200005];
int find(int v) { return up[v] == v ? v : up[v] = find(up[v]); }
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n, q; cin >> n >> q;
    rep(i, 1, n + 1) up[i] = i, sz[i] = 1;
    ll pairs = 0;
    while (q--) {
        string t; cin >> t;
        if (t == "pairs") { cout << pairs << "\n"; continue; }
        int a, b; cin >> a;
        if (t == "size") { cout << sz[find(a)] << "\n"; continue; }
        cin >> b;
        a = find(a), b = find(b);
        if (a == b) continue;
        pairs += (ll)sz[a] * sz[b];
        up[a] = b, sz[b] += sz[a];
    }
}
