#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
int n, q, a[200005];
ll bit[200005];
void add(int i, ll x) { for (; i <= n; i += i & -i) bit[i] += x; }
ll upto(int i) { ll s = 0; for (; i; i -= i & -i) s += bit[i]; return s; }
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    cin >> n >> q;
    rep(i, 1, n + 1) cin >> a[i], add(i, a[i]);
    while (q--) {
        int t, x, y; cin >> t >> x >> y;
        if (t == 1) add(x, y - a[x]), a[x] = y;
        else cout << upto(y) - upto(x - 1) << "\n";
    }
}
