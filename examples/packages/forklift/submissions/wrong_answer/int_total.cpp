#include <bits/stdc++.h>
using namespace std;

void solve() {
    int n, m;
    cin >> n >> m;
    vector<string> g(n);
    for (auto &row : g) cin >> row;
    vector<vector<int>> across(n, vector<int>(m));
    for (int i = 0; i < n; i++)
        for (int l = 0, r; l < m; l = r + 1) {
            for (r = l; r < m && g[i][r] == '.';) r++;
            for (int j = l; j < r; j++) across[i][j] = r - l - 1;
        }
    int total = 0;
    for (int j = 0; j < m; j++)
        for (int l = 0, r; l < n; l = r + 1) {
            for (r = l; r < n && g[r][j] == '.';) r++;
            for (int i = l; i < r; i++) total += 2 * across[i][j] * (r - l - 1);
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
