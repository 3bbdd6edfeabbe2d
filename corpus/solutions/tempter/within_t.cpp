// wrong-answer: breadth-first search for a route within T [within-t]
#include <bits/stdc++.h>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m, t;
    while (cin >> n >> m >> t && n) {
        string cells, line;
        rep(i, n) cin >> line, cells += line;
        vector<int> steps(n * m, -1);
        queue<int> waiting;
        steps[cells.find('S')] = 0;
        for (waiting.push(cells.find('S')); !waiting.empty(); waiting.pop()) {
            int at = waiting.front();
            for (int to : {at % m ? at - 1 : -1, (at + 1) % m ? at + 1 : -1, at - m, at + m})
                if (to >= 0 && to < n * m && cells[to] != 'X' && steps[to] < 0)
                    steps[to] = steps[at] + 1, waiting.push(to);
        }
        int shortest = steps[cells.find('D')];
        cout << (shortest >= 0 && shortest <= t ? "YES" : "NO") << "\n";
    }
}
