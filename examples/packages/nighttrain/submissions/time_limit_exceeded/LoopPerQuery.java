import java.util.Scanner;

public class LoopPerQuery {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), q = in.nextInt();
        long[] a = new long[n + 1];
        for (int i = 1; i <= n; i++) a[i] = in.nextLong();
        StringBuilder out = new StringBuilder();
        while (q-- > 0) {
            int l = in.nextInt(), r = in.nextInt();
            long total = 0;
            for (int i = l; i <= r; i++) total += a[i] * Math.min(i - l + 1, r - i + 1);
            out.append(total).append('\n');
        }
        System.out.print(out);
    }
}
