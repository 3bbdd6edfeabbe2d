// Input validator, derived from the problem's format by gridfuzz. Exits with 42 if the input is legal.
// With --subtask N, it must keep to that subtask's bounds too.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

typedef std::vector<long long> Row;
typedef std::vector<Row> Table;

static std::string text;
static size_t at = 0;
// From 1, if the input must keep to a subtask's bounds.
static int subtask = 0;
static const std::string terminator = std::string("");

inline void reject(const std::string &cause) {
    fprintf(stderr, "line %ld: %s\n", 1 + (long)std::count(text.begin(), text.begin() + at, '\n'), cause.c_str());
    exit(43);
}
#define require(condition, cause) ((condition) ? (void)0 : reject(cause))

// Division as Python has it, except that dividing by zero gives zero.
inline long long modulo(long long a, long long b) { return b == 0 ? 0 : a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0); }
inline long long quotient(long long a, long long b) { return b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0)); }
inline long long power(long long a, long long b) { return b <= 0 ? 1 : a * power(a, b - 1); }
inline bool among(long long code, const Row &codes) { return std::count(codes.begin(), codes.end(), code) > 0; }

inline void space() { require(at < text.size() && text[at] == ' ', "expected one space"); at++; }
inline void end_of_line() { require(at < text.size() && text[at] == '\n', "expected a line break"); at++; }
inline bool at_terminator(size_t place) { return !terminator.empty() && text.compare(place, terminator.size(), terminator) == 0; }
inline std::string token() { return text.substr(at, std::min(text.find_first_of(" \n", at), text.size()) - at); }
inline void within(long long value, long long low, long long high) { require(low <= value && value <= high, "a number is out of range"); }

inline long long number(long long low, long long high) {
    std::string written = token();
    long long value = strtoll(written.c_str(), nullptr, 10);
    require(written == std::to_string(value), "expected a number, written plainly");
    within(value, low, high);
    at += written.size();
    return value;
}

inline long long character(const std::string &symbols) {
    size_t code = at < text.size() ? symbols.find(text[at]) : std::string::npos;
    require(code != std::string::npos, "unknown symbol");
    at++;
    return code;
}

// One of the words, whose codes count up from `first`; or else a number.
inline long long word(const std::vector<std::string> &words, long long first, long long low, long long high) {
    size_t index = std::find(words.begin(), words.end(), token()) - words.begin();
    require(index < words.size() || low <= high, "unknown word");
    if (index == words.size()) return number(low, high);
    at += words[index].size();
    return first + (long long)index;
}

inline long long cells_ahead(bool spaced) {
    size_t end = std::min(text.find('\n', at), text.size());
    return spaced ? 1 + std::count(text.begin() + at, text.begin() + end, ' ') : (long long)(end - at);
}

inline long long lines_ahead() {
    long long lines = 0;
    for (size_t place = at; place < text.size() && text[place] != '\n' && !at_terminator(place); lines++)
        place = std::min(text.find('\n', place), text.size()) + 1;
    return lines;
}

// With `gap`, an empty line comes after every so many rows but the last.
template <class Cell> Table cells(long long rows, long long cols, bool spaced, long long gap, Cell cell) {
    Table table;
    for (long long row = 0; row < rows; row++) {
        if (gap && row && row % gap == 0) end_of_line();
        table.push_back(Row());
        for (long long col = 0; col < cols; col++) {
            if (spaced && col) space();
            table.back().push_back(cell());
        }
        end_of_line();
    }
    return table;
}

inline long long count_of(const Table &table, long long code) {
    long long count = 0;
    for (const Row &row : table) count += std::count(row.begin(), row.end(), code);
    return count;
}

inline void counted(const Table &table, long long code, long long low, long long high) {
    long long count = count_of(table, code);
    require(low <= count && count <= high, "a symbol occurs too often or too seldom");
}

inline void paired(const Table &table, long long one, long long other) {
    require(one == other ? count_of(table, one) != 1 : count_of(table, one) == count_of(table, other), "a symbol has no partner");
}

// `rows` is the height of one layer.
inline void bordered(const Table &table, size_t rows, const Row &border, const Row &doors) {
    for (size_t line = 0; line < table.size(); line++)
        for (size_t col = 0; col < table[line].size(); col++) {
            int sides = (line % rows == 0 || line % rows == rows - 1) + (col == 0 || col + 1 == table[line].size());
            long long code = table[line][col];
            require(among(code, doors) ? sides == 1 : !sides || among(code, border), "the border is broken, or a door is not in it");
        }
}

// A negative coordinate counts from the far end.
inline void fixed(const Table &table, long long rows, long long layer, long long row, long long col, const Row &codes) {
    const Row &line = table[modulo(layer, table.size() / rows) * rows + modulo(row, rows)];
    require(among(line[modulo(col, line.size())], codes), "a fixed cell holds another symbol");
}

inline void distinct_cells(const Table &table) {
    Row all;
    for (const Row &row : table) all.insert(all.end(), row.begin(), row.end());
    std::sort(all.begin(), all.end());
    require(std::adjacent_find(all.begin(), all.end()) == all.end(), "two cells are the same");
}

inline void distinct_lines(const Table &table, const Row &columns) {
    std::set<Row> seen;
    for (const Row &row : table) {
        Row key;
        for (long long column : columns) key.push_back(row[column]);
        require(seen.insert(key).second, "two lines are the same");
    }
}

static void one_case() {
    long long field[1] = {};  // N
    Table table0;
    field[0] = number((1LL), (2LL));
    end_of_line();
    table0 = cells((1LL), field[0], 1, 0, [&] { return number((0LL), (1LL)); });
    if (subtask == 1) require((field[0] == (1LL)), std::string("N \075\075 1 does not hold"));
}

// Reads a whole input, and gives the number of its cases. Exits with 43 if it is not legal.
static long long read_input(FILE *file) {
    for (int next; (next = fgetc(file)) != EOF;) text += (char)next;
    long long cases = 0;
    for (; at < text.size(); cases++) {
        one_case();
    }
    at += terminator.size();
    require(cases >= 1 && cases <= 1, "too few or too many cases");
    require(at == text.size(), "text after the last case");
    return cases;
}

int main(int count, char **words) {
    for (int place = 1; place + 1 < count; place++)
        if (std::string(words[place]) == "--subtask") subtask = atoi(words[place + 1]);
    read_input(stdin);
    return 42;
}
