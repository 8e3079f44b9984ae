"""The results as a document. On the page it is `live`, and has controls."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..analysis.clusters import LONGEST_NAME
from ..analysis.findings import Findings
from ..analysis.preparation.fitted import Decision
from ..analysis.texts import Mix, TellingWords
from ..runs.notation import count, plain
from ..runs.source import Source
from . import drawings, words
from .tree import Node, h, table

LISTED, CLASSES, FEATURES, ABREAST = 100, 20, 24, 8  # at most
LINE = 110  # characters that fit across a table
LONGEST_CELL = 600  # characters
SHORT_CELL = 30  # a longer one is wrapped


class Document:
    def __init__(self, source: Source, findings: Findings, names: list[str], live: bool = False) -> None:
        self.source = source
        self.findings = findings
        self.names = names
        self.live = live
        self.clusters = findings.clusters
        self.listed = sorted(np.argsort(-self.clusters.masses, kind="stable")[:LISTED].tolist())
        self.view = self.source.viewpoints.separating(self.clusters.labels)

    def whole(self, *lead: Node | str | None) -> Node:
        """`lead` goes above the clusters."""
        side = h(".side", self.how_many(), self.where(), tabindex=0 if self.live else None)
        parts = [self.overview(), self.preparation(), self.profiles(), self.mixes(), self.classes(), self.examples()]
        if not self.live:
            parts.append(_section("The scores for each k", self.scores()))
        return h(".results", side, h(".findings", lead, parts, tabindex=0 if self.live else None))

    def facts(self) -> str:
        return words.facts(self.source)

    def preparation(self) -> Node | None:
        """Its decisions, each with the way to undo it."""

        def item(decision: Decision) -> Node:
            if not decision.option:
                return h("li", h("span", decision.sentences))
            if not self.live:
                return h("li", h("span", decision.sentences), h("small", words.undoing(decision)))
            name = words.SWITCHES[decision.option]
            label = f"Undo: {name.lower()}" if decision.is_on else name
            wish = {"data_option": decision.option, "data_on": str(not decision.is_on).lower()}
            button = h("button", "Undo" if decision.is_on else name, aria_label=label, **wish)
            return h("li", h("span", decision.sentences), button)

        decisions = self.source.preparation.decisions
        if not decisions:
            return None
        return _section("How the table was prepared", h("ul.decisions", map(item, decisions), data_value="preparation"))

    def warning(self) -> Node | None:
        if not (text := self.source.imbalance):
            return None
        remedy = (
            h("button", "Standardise", data_command="standardise") if self.live else " Standardise to even them out."
        )
        return h("p.caution", h("span", text), remedy)

    def _tint(self, j: int) -> str:
        if self.source.image and self.source.image.way == "colours":
            return "--c: rgb({:.0f} {:.0f} {:.0f})".format(*30 + 0.76 * self.clusters.step.centroids[j])
        return f"--c: var(--c{j})"

    def _title(self, j: int, name: Any = None) -> Node:
        dot = h("i.dot", style=self._tint(j))
        return h("th", h("span.cluster", dot, h("b", str(j)), name or h("bdi", self.names[j])), scope="row")

    def how_many(self) -> Node:
        ranking = self.findings.ranking
        k = self.clusters.k
        headline, remark = words.suggestion(ranking, self.findings.judgement)
        worthy = [ranking.suggested, *ranking.runners_up]
        if ranking.k not in (1, *worthy):
            worthy.append(ranking.k)
        offers = [self._opener(j, f"Open k = {j}") for j in worthy if j != k and self.live]
        band = f"The band marks k = {k:,}. " * (k <= len(ranking.scores["k"])) + "Click a k to open it." * self.live
        return _section(
            "How many clusters?",
            h("p", h("strong", headline, data_value="suggestion"), " ", remark),
            drawings.merit_curve(ranking, k, self.live),
            h("p.offers", offers, h("span.note", band, " ", words.why_not_the_highest(ranking))),
            self.live and self._folded("All scores", self.scores()),
        )

    def scores(self) -> Node:
        ranking = self.findings.ranking
        texts = [words.alike(ranking.scores[name]) for name in ("merit", "sse", "calinski_harabasz", "bic")]
        texts += [map(words.number, ranking.scores[name]) for name in ("silhouette", "gap")]
        rows = ([h("th", self._opener(j, str(j)), scope="row"), *row] for j, row in enumerate(zip(*texts), 1))
        sample = ranking.sampled and f" They come from a sample of {ranking.sampled:,} rows."
        hint = h("p.note", words.SCORES, sample)
        return h(
            "div", hint, table(["k", "Merit", "SSE", "Calinski-Harabasz", "BIC", "Silhouette", "Gap"], rows, "scores")
        )

    def _opener(self, k: int, label: str) -> Node | str:
        return h("button", label, data_k=k, aria_label=f"Open k = {k}") if self.live else label

    def _folded(self, title: Any, *content: Node) -> Node:
        """Paper cannot be unfolded."""
        return h("details", h("summary", title), content) if self.live else h(".unfolded", h("h3", title), content)

    def where(self) -> Node:
        clusters = self.clusters
        label = "The rows, coloured by cluster"
        picture = drawings.scatter(self.view, clusters.labels, self._tint, label, clusters.step.centroids)
        sample = f"A sample of {drawings.DOTS:,} rows. " * (self.source.n > drawings.DOTS)
        note = f"The flat view of {self.source.d:,} dimensions that best separates these clusters."
        axes = self.view.naming if self.source.d == 2 else note * (self.source.d > 2)
        return _section("Where they lie", picture, h("p.note", sample, axes))

    def overview(self) -> Node:
        clusters = self.clusters
        judgement = self.findings.judgement
        stability = self.findings.stability
        weighed = self.source.data.weights is not None

        def row(j: int) -> Iterable[Any]:
            verdict = judgement.verdicts[j]
            named = {"placeholder": "Name it", "aria_label": f"Name of cluster {j}", "data_cluster": j}
            yield self._title(j, self.live and h("input", value=self.names[j], maxlength=LONGEST_NAME, **named))
            yield [f"{clusters.sizes[j]:,}", h("small", words.share(clusters.shares[j]), " by weight" * weighed)]
            yield h("td.text", self._traits(j))
            yield from (words.share(stability.recurrence[j]), words.number(stability.silhouettes[j]))
            word = h("b.verdict-word", words.VERDICTS[verdict.name], data_verdict=verdict.name)
            yield h("td.text", word, h("small", words.reason(verdict)))

        head = [
            "Cluster",
            "Rows",
            h("th.text", "What sets it apart"),
            "Comes back",
            "Silhouette",
            h("th.text", "Verdict"),
        ]
        noun = "segment" if judgement.kind == "segments" else "cluster"
        return _section(
            f"The {count(clusters.k, noun)}" if clusters.k > 1 else "The one cluster",
            h("p", words.standing(judgement), data_value="standing"),
            table(head, map(row, self.listed), "overview"),
            h("p.note", f"The tables list the {LISTED} largest. " * (clusters.k > LISTED), words.METHOD),
        )

    def _picture(self, point: np.ndarray, label: str) -> Node | None:
        squares = self.source.pictures
        return drawings.picture(squares.shades(self.source.preparation.in_own_units(point)), label) if squares else None

    def _traits(self, j: int) -> Any:
        if picture := self._picture(self.clusters.step.centroids[j], f"The centroid of cluster {j}"):
            return picture
        found = [
            h("span.trait", f"{way} ", h("bdi", name), " ", h("b", mean))
            for way, name, mean in words.traits(self.clusters, j, self.findings.texts)
        ]
        return found or words.description(self.clusters, j)

    def profiles(self) -> Node:
        clusters = self.clusters
        names = self.source.columns
        order = np.argsort(-(clusters.shares @ clusters.deviations**2), kind="stable")
        shown = order[: FEATURES if len(order) <= FEATURES else ABREAST] if len(order) > ABREAST else np.sort(order)
        means = np.vstack([clusters.means, clusters.overall])
        maps = []
        longest_word = max(len(word) for i in shown for word in names[i].split() or [""])
        abreast = min(ABREAST, max(LINE // (longest_word + 2), 3))
        for part in np.array_split(shown, math.ceil(len(shown) / abreast)):
            texts = np.array([words.column_values(self.source, i, means[:, i]) for i in part], object).T
            rows = [[self._title(j), *map(_heated, texts[j], clusters.deviations[j, part])] for j in self.listed]
            maps.append(table(["Cluster", *(names[i] for i in part)], [*rows, [_ALL, *texts[-1]]], "heat"))
        some = f" These {len(shown)} of the {len(names):,} columns differ most between the clusters." * (
            len(shown) < len(names)
        )
        key = h("span.high", "▲ above"), " or ", h("span.low", "▼ below")
        note = h("p.note", "The stronger the colour, the further a mean is ", key, " that of all rows.", some)
        return _section("Their means", maps, note)

    def mixes(self) -> Node | None:
        def mix(one: Mix) -> Node:
            cells = [[h("td.bar", words.share(s), style=f"--share: {s:.0%}") for s in row] for row in one.shares]
            rows = [[self._title(j), *cells[j]] for j in self.listed]
            head = ["Cluster", *(_shortened(value) for value in one.values)]
            return h(".mix", h("h3", one.column), table(head, [*rows, [_ALL, *cells[-1]]], "heat"))

        def telling(one: TellingWords) -> Node:
            rows = [[self._title(j), h("td.text", ", ".join(one.words[j]) or "none stand out")] for j in self.listed]
            head = ["Cluster", h("th.text", "Words that are commoner here than in the other clusters")]
            return h(".mix", h("h3", one.column), table(head, rows, "heat"))

        found = [*map(mix, self.findings.texts.mixes), *map(telling, self.findings.texts.words)]
        return _section("What their other columns hold", h(".beside", found)) if found else None

    def classes(self) -> Node | None:
        counts = self.clusters.against_classes
        ari = self.clusters.ari
        truth = self.source.data.labels
        if counts is None or ari is None or truth is None:
            return None
        shown = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[:CLASSES]).tolist()
        colours = [*_colours_of_classes(counts), None]

        def tint(i: int) -> str:
            return f"--c: var(--c{colours[i]}, gray)"

        def cell(j: int, i: int) -> Node:
            return h(
                "td.count",
                f"{counts[j, i]:,}" if counts[j, i] else "·",
                style=f"--heat: {counts[j, i] / counts.max():.2f}",
            )

        head = [[h("i.dot", style=tint(i)), " ", h("bdi", _shortened(self.source.classes[i]))] for i in shown]
        rows = ([self._title(j), *(cell(j, i) for i in shown)] for j in self.listed)
        picture = h(
            "figure",
            drawings.scatter(self.view, truth, tint, "The rows, coloured by class"),
            h("figcaption.note", "The same view, coloured by class."),
        )
        return _section(
            "Against the known classes",
            h("p", h("strong", "ARI ", h("span", words.number(ari), data_value="ari"), "."), " ", words.agreement(ari)),
            h(".beside", table(["Cluster", *head], rows, "counts"), picture),
            counts.shape[1] > CLASSES
            and h("p.note", f"The table has the {CLASSES} largest of {counts.shape[1]:,} classes."),
        )

    def examples(self) -> Node:
        source = self.source
        columns, cells = self.findings.examples
        chosen = self.source.selection

        def row(kind: str, i: int) -> list[Any]:
            place = chosen.table.lines[source.table_rows[i]] if chosen else i
            picture = self._picture(source.data.points[i], f"Row {place}")
            own = cells.get(i) or [f"{x:.6g}" for x in source.data.points[i, : len(columns)]]
            shown = [picture] if picture else [_cell(text) for text in own]
            return [h("th", kind, scope="row"), f"{place:,}", *shown, plain(self.clusters.distances[i])]

        def one(j: int) -> Node:
            typical, farthest = self.clusters.ends(j)
            rows = [*(row("Typical", i) for i in typical), *(row("Farthest", i) for i in farthest)]
            head = [
                "Kind",
                chosen.table.line.capitalize() if chosen else "Row",
                *(["Picture"] if source.pictures else columns),
                "Distance",
            ]
            return self._folded(self._title(j).children, table(head, rows, "rows"))

        note = h("p.note", "Those nearest to their cluster’s centroid, and those farthest from it.")
        return _section("Typical and farthest rows", note, [one(j) for j in self.listed if self.clusters.sizes[j]])


_ALL = h("th", "All rows", scope="row")


def _section(title: Any, *content: Any) -> Node:
    return h("section.card", h("h2", title), content)


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…"


def _cell(text: str) -> Node:
    return h("td" if len(text) <= SHORT_CELL else "td.text.long", _shortened(text))


def _colours_of_classes(counts: np.ndarray) -> list[int]:
    """Each takes the colour of the cluster that has most of it, unless another class has more rows there."""
    colours = dict[int, int]()
    spare = iter(range(len(counts), sum(counts.shape)))
    for i in np.argsort(-counts.max(axis=0), kind="stable").tolist():
        colours[i] = next(spare) if (j := int(counts[:, i].argmax())) in colours.values() else j
    return [colours[i] for i in range(len(colours))]


def _heated(text: str, deviation: float) -> Node:
    kind, sign = ("high", "▲") if deviation > 0 else ("low", "▼")
    mark = abs(deviation) >= words.NOTABLE and h("i", sign)
    return h(f"td.{kind}", mark, text, style=f"--heat: {min(abs(deviation) / 2, 1):.2f}")
