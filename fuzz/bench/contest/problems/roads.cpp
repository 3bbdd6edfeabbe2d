#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
const int MAXM = 50005, INF = 1e9;
int from[MAXM], to[MAXM], len[MAXM], d[305][305];
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n, m; cin >> n >> m;
    rep(i, 0, m) cin >> from[i] >> to[i] >> len[i];
    rep(i, 1, n + 1) rep(j, 1, n + 1) d[i][j] = i == j ? 0 : INF;
    rep(i, 0, m) d[from[i]][to[i]] = d[to[i]][from[i]] = len[i];
    rep(k, 1, n + 1) rep(i, 1, n + 1) rep(j, 1, n + 1) d[i][j] = min(d[i][j], d[i][k] + d[k][j]);
    ll sum = 0;
    rep(i, 1, n + 1) rep(j, 1, i) sum += d[i][j];
    cout << sum << "\n";
}
