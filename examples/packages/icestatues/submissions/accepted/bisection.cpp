#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    long long s;
    cin >> n >> s;
    vector<int> w(n), r(n);
    for (int i = 0; i < n; i++) cin >> w[i] >> r[i];
    long double low = 0, high = 1e9;
    for (int step = 0; step < 100; step++) {
        long double mid = (low + high) / 2, left = 0;
        for (int i = 0; i < n; i++) left += max(0.0L, w[i] - r[i] * mid);
        if (left <= s) high = mid;
        else low = mid;
    }
    cout << fixed << setprecision(9) << high << "\n";
}
