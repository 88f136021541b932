#include <bits/stdc++.h>
using namespace std;

const long long MOD = 998244353;
int seen[200005];

void solve() {
    int n;
    cin >> n;
    vector<int> a(n + 1);
    vector<long long> ways(n + 1);
    ways[0] = 1;
    long long window = 0;
    for (int i = 1, l = 1; i <= n; i++) {
        cin >> a[i];
        seen[a[i]]++;
        window = (window + ways[i - 1]) % MOD;
        for (; l < i && seen[a[i]] > 2; l++) {
            seen[a[l]]--;
            window = (window - ways[l - 1] + MOD) % MOD;
        }
        ways[i] = window;
    }
    cout << ways[n] << "\n";
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) solve();
}
