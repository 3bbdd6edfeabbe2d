#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n; cin >> n;
    map<int, int> seen;
    ll ans = 0;
    rep(i, 0, n) { int x; cin >> x; ans += seen[x]++; }
    cout << ans << "\n";
}
