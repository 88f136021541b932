#include <bits/stdc++.h>
using namespace std;

void solve() {
    long long n, k, s;
    cin >> n >> k >> s;
    if (s < k * k || 2 * k - 1 > n || s > k * (2 * n - k + 1) / 2) {
        cout << "NO\n";
        return;
    }
    long long extra = s - k * k;
    cout << "YES\n";
    for (int i = 0; i < k; i++) cout << 2 * i + 1 + extra / k + (i >= k - extra % k) << " \n"[i == k - 1];
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) solve();
}
