// pass: bitboards, with flood fill and colour counts
#include <cstdio>

typedef unsigned long long Cells;  // eight bits to a row
const Cells DARK = 0xAA55AA55AA55ULL;
Cells door;

Cells around(Cells cells) { return cells << 1 | cells >> 1 | cells << 8 | cells >> 8; }

bool escapes(Cells dog, Cells floor, int left) {
    if (left == 1) return around(dog) & door;
    Cells reached = dog;
    for (Cells before = 0; reached != before;) before = reached, reached |= around(reached) & floor;
    floor &= reached;
    Cells same = floor & (dog & DARK ? DARK : ~DARK);
    if (!(around(floor) & door) || __builtin_popcountll(same) < (left - 1) / 2) return false;
    if (__builtin_popcountll(floor ^ same) < left / 2) return false;
    for (Cells options = around(dog) & floor; options; options &= options - 1)
        if (escapes(options & -options, floor ^ (options & -options), left - 1)) return true;
    return false;
}

int main() {
    int rows, cols, seconds;
    while (scanf("%d %d %d", &rows, &cols, &seconds) == 3 && rows > 0) {
        Cells dog = 0, floor = 0;
        for (int place = 0; place < rows * cols; place++) {
            char cell;
            scanf(" %c", &cell);
            Cells bit = 1ULL << (place / cols * 8 + place % cols);
            if (cell == '.') floor |= bit;
            if (cell == 'S') dog = bit;
            if (cell == 'D') door = bit;
        }
        bool odd = !(dog & DARK) != !(door & DARK);
        puts(odd == (seconds % 2 == 1) && escapes(dog, floor, seconds) ? "YES" : "NO");
    }
}
