#include <bits/stdc++.h>
using namespace std;

void solve() {
    int n;
    string s;
    cin >> n >> s;
    map<string, string> lines{{"..", ""}};
    for (char flag : s) {
        map<string, string> next;
        for (auto [end, line] : lines)
            for (char c = 'a'; c <= 'd'; c++)
                if ((flag == '?' || flag == c) && c != end[0] && c != end[1]) next[string{end[1], c}] = line + c;
        lines = next;
    }
    cout << lines.begin()->second << "\n";
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) solve();
}
