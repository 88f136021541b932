#include <bits/stdc++.h>
using namespace std;

void solve() {
    int n, m;
    string s;
    cin >> n >> m >> s;
    vector<vector<pair<int, int>>> adj(n);
    vector<int> bad(n), seen(n), parent(n), edge(n);
    for (int v = 0; v < n; v++) bad[v] = s[v] - '0';
    for (int i = 0; i < m; i++) {
        int u, v;
        cin >> u >> v;
        u--, v--;
        adj[u].push_back({v, i});
        adj[v].push_back({u, i});
        bad[u] ^= 1;
    }
    string owner(m, '1');
    seen[0] = 1;
    vector<int> order{0};
    for (size_t i = 0; i < order.size(); i++)
        for (auto [u, id] : adj[order[i]])
            if (!seen[u]) seen[u] = 1, parent[u] = order[i], edge[u] = id, order.push_back(u);
    for (int i = order.size() - 1; i > 0; i--) {
        int v = order[i];
        if (bad[v]) owner[edge[v]] = '2', bad[parent[v]] ^= 1;
    }
    cout << owner << "\n";
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) solve();
}
