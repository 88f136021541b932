#include <bits/stdc++.h>
using namespace std;

void solve() {
    int n, k;
    long long s;
    cin >> n >> k >> s;
    if (s < k * k || s > k * (n - k + 1)) {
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
