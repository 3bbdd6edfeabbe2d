#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
ll cents() { double x; cin >> x; return llround(x * 100); }
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n; cin >> n;
    ll budget = cents();
    vector<ll> p(n);
    for (auto &x : p) x = cents();
    sort(all(p));
    ll ans = 0;
    rep(i, 0, n) ans += upper_bound(p.begin(), p.begin() + i, budget - p[i]) - p.begin();
    cout << ans << "\n";
}
