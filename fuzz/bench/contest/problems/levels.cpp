#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
const int MOD = 1e9 + 7;
vector<int> adj[100005];
int n, m, ways[100005];
bool done[100005];
int paths(int u) {
    if (u == n) return 1;
    if (done[u]) return ways[u];
    done[u] = true;
    for (int v : adj[u]) ways[u] = (ways[u] + paths(v)) % MOD;
    return ways[u];
}
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    cin >> n >> m;
    rep(i, 0, m) { int u, v; cin >> u >> v; adj[u].push_back(v); }
    cout << paths(1) << "\n";
}
