#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
int pi[1000005];
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    string s; cin >> s;
    int n = s.size();
    ll sum = 0;
    rep(i, 1, n) {
        int k = pi[i - 1];
        while (k && s[i] != s[k]) k = pi[k - 1];
        pi[i] = k + (s[i] == s[k]);
        sum += pi[i];
    }
    cout << sum << "\n";
}
