#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
const int LOG = 18;
vector<int> adj[200005];
int up[LOG][200005], depth[200005];
void dfs(int u, int p) {
    up[0][u] = p;
    for (int v : adj[u]) if (v != p) depth[v] = depth[u] + 1, dfs(v, u);
}
int lca(int a, int b) {
    if (depth[a] < depth[b]) swap(a, b);
    rep(k, 0, LOG) if ((depth[a] - depth[b]) >> k & 1) a = up[k][a];
    if (a == b) return a;
    for (int k = LOG - 1; k >= 0; k--) if (up[k][a] != up[k][b]) a = up[k][a], b = up[k][b];
    return up[0][a];
}
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n, q; cin >> n >> q;
    rep(i, 1, n) { int u, v; cin >> u >> v; adj[u].push_back(v); adj[v].push_back(u); }
    dfs(1, 1);
    rep(k, 1, LOG) rep(v, 1, n + 1) up[k][v] = up[k - 1][up[k - 1][v]];
    while (q--) { int a, b; cin >> a >> b; cout << depth[a] + depth[b] - 2 * depth[lca(a, b)] << "\n"; }
}
