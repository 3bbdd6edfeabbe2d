#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
int last[200005];
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n, m; cin >> n >> m;
    ll ans = 0;
    rep(club, 1, m + 1) {
        int k; cin >> k;
        ll size = 0;
        while (k--) {
            int x; cin >> x;
            size += last[x] != club;
            last[x] = club;
        }
        ans += size * size;
    }
    cout << ans << "\n";
}
