#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define all(x) (x).begin(), (x).end()
using ll = long long;
const int NODES = 500005;
int go[NODES][26], nodes = 1;
int passing[NODES];
int main() {
    ios::sync_with_stdio(false); cin.tie(nullptr);
    int q; cin >> q;
    while (q--) {
        string t, s; cin >> t >> s;
        int v = 0;
        for (size_t i = 0; i < s.size(); i++) {
            int c = s[i] - 'a';
            if (t == "add" && !go[v][c]) go[v][c] = nodes++;
            v = go[v][c];
            if (!v) break;
            if (t == "add") passing[v]++;
        }
        if (t == "count") cout << passing[v] << "\n";
    }
}
