"""The faults that generators may be tuned on. Those of the kind RULE show on a small input."""

from itertools import combinations

from ..unseen.fault import Fault
from ..unseen.fault import FaultKind as Kind
from .witnesses import BIG, BILLION, fan, graph, path, random_words, text, thue_morse, typed

_QUEUE = {
    "priority_queue<pair<ll, int>, vector<pair<ll, int>>, greater<>> q;": (
        "queue<pair<ll, int>> q; vector<char> in(n + 1);"
    ),
    "q.top()": "q.front()",
    "if (x > d[u]) continue;": "in[u] = 0;",
    "q.push({d[v] = d[u] + w, v});": "{ d[v] = d[u] + w; if (!in[v]) in[v] = 1, q.push({0, v}); }",
}


def _hashed(step: str) -> dict[str, str]:
    return {
        "set<string>": "set<unsigned long long>",
        "seen.insert(s);": f"unsigned long long h = 0; for (char c : s) h = {step}; seen.insert(h);",
    }


FAULTS = {
    "diameter": [
        Fault("second_lost", Kind.RULE, {"b = a, a = h": "a = h"}, typed("3/1 2 1/1 3 2")),
        Fault("one_way", Kind.RULE, {" adj[v].push_back({u, w});": ""}, typed("2/2 1 1")),
        Fault("int_height", Kind.NARROW_TYPE, {"ll h =": "int h ="}, lambda: text(4, more=path(4, BILLION))),
        Fault(
            "large_frame",
            Kind.DEEP_RECURSION,
            {"ll a = 0, b = 0;": "volatile ll tops[256] = {}; ll a = tops[0], b = 0;"},
            lambda: text(BIG, more=path(BIG, 1)),
        ),
    ],
    "staff": [
        Fault("top_down", Kind.RULE, {"for (int v = n; v > 1; v--)": "rep(v, 2, n + 1)"}, typed("3/1 2")),
        Fault(
            "climbs",
            Kind.SLOW,
            {"under[boss[v]] += under[v] + 1;": "for (int u = boss[v]; u; u = boss[u]) under[u]++;"},
            lambda: text(BIG, range(1, BIG)),
        ),
        Fault("short_count", Kind.NARROW_TYPE, {"int under": "short under"}, lambda: text(40_000, [1] * 39_999)),
    ],
    "cousins": [
        Fault(
            "last_not_cleared",
            Kind.RULE,
            {"cin >> a[i], adj[i].clear();": "cin >> a[i], adj[i - 1].clear();"},
            typed("2/2/1 1/1 2/2/1 1/1 2"),
        ),
        Fault("only_adjacent", Kind.RULE, {"seen += a[v]": "seen = a[v]"}, typed("1/4/1 1 1 1/1 2/1 3/1 4")),
        Fault(
            "all_pairs",
            Kind.SLOW,
            {
                "for (int v : adj[u]) ans += seen * a[v], seen += a[v];": (
                    "for (int v : adj[u]) for (int w : adj[u]) if (v < w) ans += a[v] * a[w] + seen;"
                )
            },
            lambda: text(1, BIG, [1] * BIG, more=((1, v) for v in range(2, BIG + 1))),
        ),
        Fault(
            "int_answer",
            Kind.NARROW_TYPE,
            {"ll ans": "int ans"},
            lambda: text(1, 9, [10_000] * 9, more=((1, v) for v in range(2, 10))),
        ),
    ],
    "flights": [
        Fault("first_visit", Kind.RULE, {"if (d[u] + w < d[v])": "if (d[v] == INF)"}, typed("2 2/1 2 2/1 2 1")),
        Fault(
            "both_ways",
            Kind.RULE,
            {"adj[u].push_back({v, w});": "adj[u].push_back({v, w}); adj[v].push_back({u, w});"},
            typed("2 1/2 1 1"),
        ),
        Fault("small_infinity", Kind.SMALL_INFINITY, {"1e18": "1e13"}, lambda: graph(20_000, path(20_000, BILLION))),
        Fault("stale_entries", Kind.SLOW, {"if (x > d[u]) continue;": ""}, lambda: fan(49_999)),
        Fault("queue", Kind.SLOW, _QUEUE, lambda: fan(49_999)),
    ],
    "roads": [
        Fault(
            "loop_order",
            Kind.RULE,
            {
                "rep(k, 1, n + 1) rep(i, 1, n + 1) rep(j, 1, n + 1)": (
                    "rep(j, 1, n + 1) rep(i, 1, n + 1) rep(k, 1, n + 1)"
                )
            },
            typed("4 3/1 4 1/4 3 1/3 2 1"),
        ),
        Fault(
            "few_edges",
            Kind.CAP,
            {"MAXM = 50005": "MAXM = 40005"},
            lambda: graph(300, [(*ends, 5) for ends in combinations(range(1, 301), 2)]),
        ),
        Fault("small_infinity", Kind.SMALL_INFINITY, {"1e9": "1e8"}, lambda: graph(300, path(300, 10**6))),
        Fault("int_sum", Kind.NARROW_TYPE, {"ll sum": "int sum"}, lambda: graph(30, path(30, 10**6))),
    ],
    "names": [
        Fault("a_is_zero", Kind.RULE, _hashed("(h * 131 + c - 'a') % 1000000000000037"), typed("2/b/ab")),
        Fault(
            "wrapping_hash",
            Kind.COLLISION,
            _hashed("h * 1000003 + c"),
            lambda: text(2, thue_morse("ab"), thue_morse("ba")),
        ),
        Fault(
            "small_modulus",
            Kind.COLLISION,
            _hashed("(h * 131 + c) % 1000000007"),
            lambda: text(125_000, more=random_words(125_000, 8)),
        ),
        Fault(
            "searches_a_list",
            Kind.SLOW,
            {
                "set<string>": "vector<string>",
                "seen.insert(s);": "if (find(all(seen), s) == seen.end()) seen.push_back(s);",
            },
            lambda: text(BIG, more=random_words(BIG, 5)),
        ),
    ],
    "borders": [
        Fault("one_step_back", Kind.RULE, {"while (k &&": "if (k &&"}, typed("aaab")),
        Fault("starts_over", Kind.RULE, {"k = pi[k - 1]": "k = 0"}, typed("aabaaa")),
        Fault("int_sum", Kind.NARROW_TYPE, {"ll sum": "int sum"}, lambda: text("a" * 70_000)),
        Fault(
            "compares_substrings",
            Kind.SLOW,
            {"while (k && s[i] != s[k]) k = pi[k - 1];": "while (k && s.compare(0, k + 1, s, i - k, k + 1)) k--;"},
            lambda: text("a" * 10**6),
        ),
    ],
    "ledger": [
        Fault("stale_value", Kind.RULE, {", a[x] = y;": ";"}, typed("1 3/1/1 1 2/1 1 2/2 1 1")),
        Fault("last_left_out", Kind.RULE, {"i <= n;": "i < n;"}, typed("1 1/1/2 1 1")),
        Fault("int_tree", Kind.NARROW_TYPE, {"ll bit": "int bit"}, lambda: text((4, 1), [BILLION] * 4, (2, 1, 4))),
        Fault(
            "scans",
            Kind.SLOW,
            {"upto(y) - upto(x - 1)": "accumulate(a + x, a + y + 1, 0LL)"},
            lambda: text((BIG, BIG), [1] * BIG, more=[(2, 1, BIG)] * BIG),
        ),
    ],
    "guilds": [
        Fault("joins_itself", Kind.RULE, {"if (a == b) continue;": ""}, typed("2 3/join 1 2/join 1 2/size 1")),
        Fault("size_of_member", Kind.RULE, {"sz[find(a)]": "sz[up[a]]"}, typed("3 3/join 1 2/join 2 3/size 1")),
        Fault(
            "no_compression",
            Kind.SLOW,
            {"up[v] = find(up[v])": "find(up[v])"},
            lambda: text(
                (BIG, BIG), more=[*(("join", *ends) for ends in path(BIG // 2)), *["size 1"] * (BIG // 2 + 1)]
            ),
        ),
        Fault(
            "int_pairs",
            Kind.NARROW_TYPE,
            {"ll pairs": "int pairs"},
            lambda: text((70_000, 70_000), more=[*(("join", *ends) for ends in path(70_000)), "pairs"]),
        ),
    ],
    "prices": [
        Fault("truncates", Kind.RULE, {"llround(x * 100)": "x * 100"}, typed("2 0.29/0.14 0.15")),
        Fault("strictly_less", Kind.RULE, {"upper_bound": "lower_bound"}, typed("2 0.02/0.01 0.01")),
        Fault("int_answer", Kind.NARROW_TYPE, {"ll ans": "int ans"}, lambda: text((70_000, "5.00"), ["1.00"] * 70_000)),
    ],
    "clubs": [
        Fault(
            "skips_empty_club", Kind.RULE, {"int k; cin >> k;": "int k; cin >> k; if (!k) break;"}, typed("1 2/0/1 1")
        ),
        Fault(
            "clears_each_time",
            Kind.SLOW,
            {"ll size = 0;": "ll size = 0; memset(last, 0, 4 * (n + 1));"},
            lambda: text((BIG, BIG), more=["1 1"] * BIG),
        ),
    ],
}
