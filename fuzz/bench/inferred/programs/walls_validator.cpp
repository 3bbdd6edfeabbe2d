#include <cstring>

#include "validation.h"

int main() {
    int rows = read_number(1, 100, ' '), cols = read_number(1, 100, ' '), starts = 0, goals = 0;
    read_number(0, 10000, '\n');
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            int cell = getchar();
            require(cell > 0 && strchr(".#SG", cell));
            starts += cell == 'S', goals += cell == 'G';
        }
        require(getchar() == '\n');
    }
    require(starts == 1 && goals == 1 && getchar() == EOF);
    return 42;
}
