#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
typedef pair<ll, ll> P;
#define x first
#define y second
ll cross(P o, P a, P b) { return (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x); }
int half(vector<P> &p) {
    vector<P> h;
    for (P q : p) {
        while (h.size() > 1 && cross(h[h.size() - 2], h.back(), q) <= 0) h.pop_back();
        h.push_back(q);
    }
    return h.size() - 1;
}
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n; cin >> n;
    vector<P> p(n);
    for (auto &q : p) cin >> q.x >> q.y;
    sort(all(p));
    int corners = half(p);
    reverse(all(p));
    cout << max(corners + half(p), 1) << "\n";
}
