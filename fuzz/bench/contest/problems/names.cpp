#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int n; cin >> n;
    set<string> seen;
    rep(i, 0, n) {
        string s; cin >> s;
        seen.insert(s);
    }
    cout << seen.size() << "\n";
}
