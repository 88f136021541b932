import java.io.*;
import java.util.*;

public class DeepestBerthGreedy {
    static StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        for (int t = next(); t > 0; t--) {
            int n = next(), m = next();
            PriorityQueue<Integer> depths = new PriorityQueue<>(Collections.reverseOrder());
            for (int i = 0; i < n; i++) depths.add(next());
            int[][] boats = new int[m][];
            for (int j = 0; j < m; j++) boats[j] = new int[] {next(), next()};
            Arrays.sort(boats, (a, b) -> Integer.compare(b[1], a[1]));
            long total = 0;
            for (int[] boat : boats) {
                if (!depths.isEmpty() && depths.peek() >= boat[0]) {
                    depths.poll();
                    total += boat[1];
                }
            }
            System.out.println(total);
        }
    }
}
