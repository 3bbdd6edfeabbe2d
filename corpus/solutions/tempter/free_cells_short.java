// wrong-answer: the free-cell count is off by one [free-cells-short]
import java.util.Scanner;

public class Doggie {
    static int height, width, door;
    static boolean[] open;

    static boolean reaches(int at, int left) {
        if (at == door) return left == 0;
        int gap = Math.abs(at / width - door / width) + Math.abs(at % width - door % width);
        if (gap > left || (left - gap) % 2 == 1) return false;
        open[at] = false;
        boolean found = at % width > 0 && open[at - 1] && reaches(at - 1, left - 1)
            || at >= width && open[at - width] && reaches(at - width, left - 1)
            || at % width < width - 1 && open[at + 1] && reaches(at + 1, left - 1)
            || at / width < height - 1 && open[at + width] && reaches(at + width, left - 1);
        open[at] = true;
        return found;
    }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        StringBuilder output = new StringBuilder();
        while ((height = input.nextInt()) > 0) {
            width = input.nextInt();
            int seconds = input.nextInt(), room = 0;
            String cells = "";
            for (int row = 0; row < height; row++) cells += input.next();
            open = new boolean[height * width];
            for (int at = 0; at < open.length; at++) {
                open[at] = cells.charAt(at) != 'X';
                if (open[at]) room++;
            }
            door = cells.indexOf('D');
            output.append(seconds < room - 1 && reaches(cells.indexOf('S'), seconds) ? "YES\n" : "NO\n");
        }
        System.out.print(output);
    }
}
