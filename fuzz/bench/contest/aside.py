"""The faults that are kept aside. Measure them only when tuning is done, and change no generator for their sake."""

from ..unseen.fault import Fault
from ..unseen.fault import FaultKind as Kind
from .witnesses import BIG, BILLION, diamonds, path, random_words, text, typed

_DESCENT = "for (int k = LOG - 1; k >= 0; k--) if (up[k][a] != up[k][b]) a = up[k][a], b = up[k][b];"
_LIFT = "rep(k, 0, LOG) if ((depth[a] - depth[b]) >> k & 1) a = up[k][a];"

FAULTS = {
    "hops": [
        Fault("no_ancestor", Kind.RULE, {"if (a == b) return a;": ""}, typed("3 1/1 2/2 3/2 3")),
        Fault(
            "low_jumps_first",
            Kind.RULE,
            {"for (int k = LOG - 1; k >= 0; k--)": "rep(k, 0, LOG)"},
            typed("7 1/1 2/2 3/3 4/1 5/5 6/6 7/4 7"),
        ),
        Fault(
            "few_levels",
            Kind.CAP,
            {"LOG = 18": "LOG = 17"},
            lambda: text((BIG, 1), *path(BIG - 1), (1, BIG), (BIG - 1, BIG)),
        ),
        Fault(
            "climbs",
            Kind.SLOW,
            {
                _LIFT: "while (depth[a] > depth[b]) a = up[0][a];",
                _DESCENT: "while (up[0][a] != up[0][b]) a = up[0][a], b = up[0][b];",
            },
            lambda: text((BIG, BIG), *path(BIG), more=[(1, BIG)] * BIG),
        ),
    ],
    "levels": [
        Fault(
            "counts_once",
            Kind.RULE,
            {"if (done[u]) return ways[u];": "if (done[u]) return 0;"},
            typed("4 4/1 2/1 3/3 2/2 4"),
        ),
        Fault(
            "only_forward",
            Kind.RULE,
            {"adj[u].push_back(v);": "adj[min(u, v)].push_back(max(u, v));"},
            typed("2 1/2 1"),
        ),
        Fault("zero_is_unknown", Kind.SLOW, {"if (done[u])": "if (ways[u])"}, lambda: diamonds(60, 200)),
        Fault(
            "late_modulus",
            Kind.NARROW_TYPE,
            {"ways[u] = (ways[u] + paths(v)) % MOD;": "ways[u] += paths(v);", "<< paths(1)": "<< paths(1) % MOD"},
            lambda: diamonds(60, 181),
        ),
    ],
    "twins": [
        Fault("one_pair_each", Kind.RULE, {"ans += seen[x]++;": "ans += seen[x]++ > 0;"}, typed("3/1 1 1")),
        Fault("int_answer", Kind.NARROW_TYPE, {"ll ans": "int ans"}, lambda: text(70_000, [1] * 70_000)),
        Fault(
            "hash_table",
            Kind.COLLISION,
            {"map<int, int>": "unordered_map<int, int>"},
            lambda: text(BIG, (1 + at % 20_753 * 20_753 for at in range(BIG))),
        ),
    ],
    "fence": [
        Fault("keeps_collinear", Kind.RULE, {"<= 0": "< 0"}, typed("3/0 0/1 1/2 2")),
        Fault(
            "sorts_by_x",
            Kind.RULE,
            {"sort(all(p));": "sort(all(p), [](P a, P b) { return a.x < b.x; });"},
            typed("4/1 0/0 0/1 -2/1 -1"),
        ),
        Fault(
            "double_cross",
            Kind.NARROW_TYPE,
            {"return (a.x - o.x) * (b.y - o.y) - (a.y": "return (double)(a.x - o.x) * (b.y - o.y) - (double)(a.y"},
            lambda: text(3, (0, 0), (BILLION, BILLION - 1), (BILLION - 1, BILLION - 2)),
        ),
        Fault(
            "copies_the_hull",
            Kind.SLOW,
            {
                "h.push_back(q);": (
                    "vector<P> longer; for (P kept : h) longer.push_back(kept); h = longer, h.push_back(q);"
                )
            },
            lambda: text(60_000, more=((x, x * (x + 1) // 2) for x in range(-30_000, 30_000))),
        ),
    ],
    "lexicon": [
        Fault("back_to_the_root", Kind.RULE, {"if (!v) break;": ""}, typed("2/add a/count ba")),
        Fault(
            "few_nodes",
            Kind.CAP,
            {"NODES = 500005": "NODES = 300005"},
            lambda: text(51, *(("add", word) for word in random_words(50, 9000)), "count a"),
        ),
        Fault(
            "short_count",
            Kind.NARROW_TYPE,
            {"int passing": "short passing"},
            lambda: text(40_001, *["add a"] * 40_000, "count a"),
        ),
        Fault(
            "measures_each_time",
            Kind.SLOW,
            {"i < s.size()": "i < strlen(s.c_str())"},
            lambda: text(2, ("add", "a" * 499_999), "count a"),
        ),
    ],
}
