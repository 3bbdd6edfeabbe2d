// pass: branch and bound, in a package
package contest.poj;

import java.io.*;

public class Stones {
    static int[][] rink;
    static StreamTokenizer input = new StreamTokenizer(new BufferedInputStream(System.in));

    static int read() throws IOException {
        input.nextToken();
        return (int) input.nval;
    }

    static int fewest(int y, int x, int allowed) {
        int best = 11;
        for (int turn = 0, dy = 0, dx = 1; turn < 4 && allowed > 0; turn++) {
            for (int i = y + dy, j = x + dx; i >= 0 && j >= 0 && i < rink.length && j < rink[0].length; i += dy, j += dx) {
                if (rink[i][j] == 3) return 1;
                if (rink[i][j] != 1) continue;
                if (i != y + dy || j != x + dx) {
                    rink[i][j] = 0;
                    best = Math.min(best, 1 + fewest(i - dy, j - dx, Math.min(allowed, best - 1) - 1));
                    rink[i][j] = 1;
                }
                break;
            }
            int before = dy;
            dy = dx;
            dx = -before;
        }
        return best;
    }

    public static void main(String[] arguments) throws IOException {
        StringBuilder output = new StringBuilder();
        for (int w = read(), h = read(); w > 0; w = read(), h = read()) {
            rink = new int[h][w];
            int start = 0;
            for (int at = 0; at < w * h; at++)
                if ((rink[at / w][at % w] = read()) == 2) start = at;
            int throwsNeeded = fewest(start / w, start % w, 10);
            output.append(throwsNeeded > 10 ? -1 : throwsNeeded).append('\n');
        }
        System.out.print(output);
    }
}
