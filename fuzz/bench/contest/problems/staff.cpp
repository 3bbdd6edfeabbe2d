#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
int boss[200005];
int under[200005];
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n; cin >> n;
    rep(i, 2, n + 1) cin >> boss[i];
    for (int v = n; v > 1; v--) under[boss[v]] += under[v] + 1;
    rep(i, 1, n + 1) cout << under[i] << " \n"[i == n];
}
