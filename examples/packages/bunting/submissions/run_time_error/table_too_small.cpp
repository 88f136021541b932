#include <bits/stdc++.h>
using namespace std;

void solve() {
    int n;
    string s;
    cin >> n >> s;
    static array<array<bool, 5>, 5> ok[5005];
    for (int i = 0; i < n; i++) ok[i] = {};
    auto fits = [&](int i, int x, int y, int c) {
        return c != x && c != y && (s[i] == '?' || s[i] == 'a' + c) && ok[i + 1][y][c];
    };
    for (auto &row : ok[n]) row.fill(true);
    for (int i = n - 1; i >= 0; i--)
        for (int x = 0; x < 5; x++)
            for (int y = 0; y < 5; y++)
                for (int c = 0; c < 4; c++) ok[i][x][y] |= fits(i, x, y, c);
    for (int i = 0, x = 4, y = 4; i < n; i++) {
        int c = 0;
        while (!fits(i, x, y, c)) c++;
        s[i] = 'a' + c;
        x = y, y = c;
    }
    cout << s << "\n";
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) solve();
}
