#include <bits/stdc++.h>
using namespace std;

void solve() {
    int n;
    cin >> n;
    vector<long long> a(n), b(n);
    for (auto &x : a) cin >> x;
    for (auto &x : b) cin >> x;
    long long carry = 0;
    for (int i = 0; i + 1 < n; i++) {
        long long extra = a[i] + carry - b[i];
        if (extra < 0 || extra % 2 != 0 || extra > 4000000000LL) {
            cout << "NO\n";
            return;
        }
        carry = extra / 2 * 3;
    }
    cout << (a[n - 1] + carry == b[n - 1] ? "YES\n" : "NO\n");
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) solve();
}
