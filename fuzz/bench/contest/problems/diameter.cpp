#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
vector<pair<int, int>> adj[200005];
ll best;
ll dfs(int u, int p) {
    ll a = 0, b = 0;
    for (auto [v, w] : adj[u]) if (v != p) {
        ll h = dfs(v, u) + w;
        if (h > a) b = a, a = h;
        else if (h > b) b = h;
    }
    best = max(best, a + b);
    return a;
}
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n; cin >> n;
    rep(i, 1, n) { int u, v, w; cin >> u >> v >> w; adj[u].push_back({v, w}); adj[v].push_back({u, w}); }
    dfs(1, 0);
    cout << best << "\n";
}
