#include <bits/stdc++.h>
using namespace std;

void solve() {
    int n, m;
    cin >> n >> m;
    multiset<int> depths;
    for (int i = 0, d; i < n; i++) cin >> d, depths.insert(d);
    vector<pair<int, int>> boats(m);
    for (auto &[fee, need] : boats) cin >> need >> fee;
    sort(boats.rbegin(), boats.rend());
    long long total = 0;
    for (auto [fee, need] : boats) {
        auto it = lower_bound(depths.begin(), depths.end(), need);
        if (it == depths.end()) continue;
        total += fee;
        depths.erase(it);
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
