#include <bits/stdc++.h>
using namespace std;

vector<int> adj[200005];
long long best[200005];

void solve() {
    int n;
    cin >> n;
    for (auto &list : adj) list.clear();
    memset(best, 0, sizeof best);
    for (int v = 1; v <= n; v++) cin >> best[v];
    for (int i = 1; i < n; i++) {
        int u, v;
        cin >> u >> v;
        adj[u].push_back(v);
        adj[v].push_back(u);
    }
    vector<int> order{1}, parent(n + 1);
    for (int i = 0; i < n; i++) {
        int v = order[i];
        for (int u : adj[v])
            if (u != parent[v]) parent[u] = v, order.push_back(u);
    }
    for (int i = n - 1; i > 0; i--)
        if (best[order[i]] > 0) best[parent[order[i]]] += best[order[i]];
    for (int i = 1; i < n; i++) {
        int v = order[i];
        best[v] = best[parent[v]] + min(best[v], 0LL);
    }
    for (int v = 1; v <= n; v++) cout << best[v] << " \n"[v == n];
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) solve();
}
