#include <bits/stdc++.h>
using namespace std;

void solve() {
    int n, m;
    cin >> n >> m;
    vector<string> g(n);
    for (auto &row : g) cin >> row;
    long long total = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            if (g[i][j] == '#') continue;
            long long across = 0, along = 0;
            for (int k = j + 1; k < m && g[i][k] == '.'; k++) across++;
            for (int k = j - 1; k >= 0 && g[i][k] == '.'; k--) across++;
            for (int k = i + 1; k < n && g[k][j] == '.'; k++) along++;
            for (int k = i - 1; k >= 0 && g[k][j] == '.'; k--) along++;
            total += 2 * across * along;
        }
    cout << total << "\n";
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) solve();
}
