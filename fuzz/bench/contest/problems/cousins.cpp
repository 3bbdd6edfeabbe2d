#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
vector<int> adj[200005];
ll a[200005];
void solve() {
    int n; cin >> n;
    rep(i, 1, n + 1) cin >> a[i], adj[i].clear();
    rep(i, 1, n) { int u, v; cin >> u >> v; adj[u].push_back(v); adj[v].push_back(u); }
    ll ans = 0;
    rep(u, 1, n + 1) {
        ll seen = 0;
        for (int v : adj[u]) ans += seen * a[v], seen += a[v];
    }
    cout << ans << "\n";
}
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int t; cin >> t;
    while (t--) solve();
}
