#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
const ll INF = 1e18;
vector<pair<int, int>> adj[100005];
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n, m; cin >> n >> m;
    rep(i, 0, m) { int u, v, w; cin >> u >> v >> w; adj[u].push_back({v, w}); }
    vector<ll> d(n + 1, INF);
    priority_queue<pair<ll, int>, vector<pair<ll, int>>, greater<>> q;
    q.push({d[1] = 0, 1});
    while (!q.empty()) {
        auto [x, u] = q.top(); q.pop();
        if (x > d[u]) continue;
        for (auto [v, w] : adj[u]) if (d[u] + w < d[v]) q.push({d[v] = d[u] + w, v});
    }
    rep(i, 1, n + 1) cout << (d[i] == INF ? -1 : d[i]) << " \n"[i == n];
}
