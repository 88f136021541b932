#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    vector<long long> sum(n + 1), weighted(n + 1);
    for (int i = 1; i <= n; i++) {
        int a;
        cin >> a;
        sum[i] = sum[i - 1] + a;
        weighted[i] = weighted[i - 1] + a * i;
    }
    while (q--) {
        int l, r;
        cin >> l >> r;
        int mid = (l + r) / 2;
        long long left = weighted[mid] - weighted[l - 1] - (l - 1) * (sum[mid] - sum[l - 1]);
        long long right = (r + 1) * (sum[r] - sum[mid]) - (weighted[r] - weighted[mid]);
        cout << left + right << "\n";
    }
}
