"""The sections of the results that have a row, or a table, for each cluster."""

import math
from typing import Any

import numpy as np

from ..analysis.clusters import LONGEST_NAME
from ..analysis.findings import Findings
from ..analysis.texts import Mix, TellingWords
from ..runs.notation import count, plain
from ..runs.projection import Projection
from ..runs.source import Source
from . import drawings, formatting, traits, words
from .tree import Node, folded, h, section, table

# The most that the tables show.
LISTED = 100  # clusters
CLASSES = 20
FEATURES = 24  # of more than these, only one table's worth is shown
ABREAST = 8  # features in one table
LONGEST_CELL = 600  # characters

LINE = 110  # characters that fit across a table
SHORT_CELL = 30  # a longer one is wrapped
HOTTEST = 2  # standard deviations, at which a mean has the strongest colour

_ALL_ROWS = h("th", "All rows", scope="row")


class ClusterTables:
    """Makes those sections. Its arguments are those of `Document`."""

    def __init__(self, source: Source, findings: Findings, names: list[str], live: bool) -> None:
        self.source = source
        self.findings = findings
        self.names = names
        self.live = live
        self.clusters = findings.clusters
        self.listed = _largest(self.clusters.masses, LISTED)

    def tint(self, j: int) -> str:
        """Return the style that gives cluster j its colour. A cluster of a picture's colours has its centroid's."""
        if self.source.image and self.source.image.way == "colours":
            red, green, blue = 30 + 0.76 * self.clusters.step.centroids[j]  # so that black and white both show
            return f"--c: rgb({red:.0f} {green:.0f} {blue:.0f})"
        return f"--c: var(--c{j})"

    def _title(self, j: int, name_box: Node | None = None) -> Node:
        """Make the cell that begins a cluster's row: its colour, its number, and its name or a box for that."""
        dot = h("i.dot", style=self.tint(j))
        name = name_box or h("bdi", self.names[j])
        return h("th", h("span.cluster", dot, h("b", str(j)), name), scope="row")

    def _picture(self, point: np.ndarray, label: str) -> Node | None:
        """Draw a point as an image, if the rows are images."""
        squares = self.source.pictures
        if not squares:
            return None
        row = self.source.preparation.in_own_units(point)
        return drawings.picture(squares.shades(row), label)

    def overview(self) -> Node:
        """Show each cluster's size, traits, firmness and verdict."""
        k = self.clusters.k
        judgement = self.findings.judgement
        noun = "segment" if judgement.kind == "segments" else "cluster"
        head = [
            "Cluster",
            "Rows",
            h("th.text", "What sets it apart"),
            "Comes back",
            "Silhouette",
            h("th.text", "Verdict"),
        ]
        limit = f"The tables list the {LISTED} largest. " if k > LISTED else ""
        return section(
            f"The {count(k, noun)}" if k > 1 else "The one cluster",
            h("p", words.standing(judgement), data_value="standing"),
            h("p", words.ovals(self.clusters), data_value="shape") if self.clusters.mixture else None,
            table(head, [self._overview_row(j) for j in self.listed], "overview"),
            h("p.note", limit, words.METHOD),
        )

    def _overview_row(self, j: int) -> list[Any]:
        stability = self.findings.stability
        verdict = self.findings.judgement.verdicts[j]
        verdict_word = h("b.verdict-word", words.VERDICTS[verdict.name], data_verdict=verdict.name)
        by_weight = " by weight" if self.source.is_weighted else ""
        share = h("small", formatting.share(self.clusters.shares[j]), by_weight)
        return [
            self._title(j, self._name_box(j) if self.live else None),
            [f"{self.clusters.sizes[j]:,}", share],
            h("td.text", self._traits(j)),
            formatting.share(stability.recurrence[j]),
            formatting.score(stability.silhouettes[j]),
            h("td.text", verdict_word, h("small", words.reason(verdict))),
        ]

    def _name_box(self, j: int) -> Node:
        return h(
            "input",
            value=self.names[j],
            maxlength=LONGEST_NAME,
            placeholder="Name it",
            aria_label=f"Name of cluster {j}",
            data_cluster=j,
        )

    def _traits(self, j: int) -> Node | list[Node] | str:
        if picture := self._picture(self.clusters.step.centroids[j], f"The centroid of cluster {j}"):
            return picture
        cluster_traits = traits.traits_of(self.clusters, j, self.findings.texts)
        if not cluster_traits:
            return traits.description(self.clusters, j)
        return [
            h("span.trait", f"{trait.way} ", h("bdi", trait.column), " ", h("b", trait.value))
            for trait in cluster_traits
        ]

    def means(self) -> Node:
        """Show each cluster's means, coloured by how far they are from those of all rows."""
        names = self.source.columns
        shown = self._telling_coordinates()
        longest_word = max(_longest_word(names[i]) for i in shown)
        fitting = max(LINE // (longest_word + 2), 3)
        abreast = min(ABREAST, fitting)
        parts = np.array_split(shown, math.ceil(len(shown) / abreast))

        key = [h("span.high", "▲ above"), " or ", h("span.low", "▼ below")]
        limit = ""
        if len(shown) < len(names):
            limit = f" These {len(shown)} of the {len(names):,} columns differ most between the clusters."
        note = h("p.note", "The stronger the colour, the further a mean is ", key, " that of all rows.", limit)
        return section("Their means", [self._heat_table(part) for part in parts], note)

    def _telling_coordinates(self) -> np.ndarray:
        """Choose the coordinates to show. A few keep their order, and more go by how much the clusters differ."""
        between_clusters = self.clusters.shares @ self.clusters.deviations**2
        d = len(between_clusters)
        if d <= ABREAST:
            return np.arange(d)
        most_telling_first = np.argsort(-between_clusters, kind="stable")
        return most_telling_first if d <= FEATURES else most_telling_first[:ABREAST]

    def _heat_table(self, coordinates: np.ndarray) -> Node:
        clusters = self.clusters
        columns = []  # the texts of each coordinate: one for each cluster, and then one for all rows
        for i in coordinates:
            means = np.append(clusters.means[:, i], clusters.overall[i])
            columns.append(formatting.column_values(self.source, i, means))

        rows = []
        for j in self.listed:
            cells = [_heat_cell(texts[j], clusters.deviations[j, i]) for i, texts in zip(coordinates, columns)]
            rows.append([self._title(j), *cells])
        rows.append([_ALL_ROWS, *(texts[-1] for texts in columns)])
        names = self.source.columns
        return table(["Cluster", *(names[i] for i in coordinates)], rows, "heat")

    def other_columns(self) -> Node | None:
        """Show the categories and the telling words of the columns that were not clustered, if there are any."""
        texts = self.findings.texts
        tables = [self._mix_table(mix) for mix in texts.mixes]
        tables += [self._words_table(telling) for telling in texts.words]
        return section("What their other columns hold", h(".beside", tables)) if tables else None

    def _mix_table(self, mix: Mix) -> Node:
        def bars(shares: np.ndarray) -> list[Node]:
            return [h("td.bar", formatting.share(share), style=f"--share: {share:.0%}") for share in shares]

        head = ["Cluster", *map(_shorten, mix.values)]
        rows = [[self._title(j), *bars(mix.shares[j])] for j in self.listed]
        rows.append([_ALL_ROWS, *bars(mix.shares[-1])])
        return h(".mix", h("h3", mix.column), table(head, rows, "heat"))

    def _words_table(self, telling: TellingWords) -> Node:
        head = ["Cluster", h("th.text", "Words that are commoner here than in the other clusters")]
        rows = []
        for j in self.listed:
            listing = ", ".join(telling.words[j]) or "none stand out"
            rows.append([self._title(j), h("td.text", listing)])
        return h(".mix", h("h3", telling.column), table(head, rows, "heat"))

    def classes(self, view: Projection) -> Node | None:
        """Compare the clusters with the known classes, if there are any, in a table and in the flat `view`."""
        counts = self.clusters.against_classes
        ari = self.clusters.ari
        truth = self.source.data.labels
        if counts is None or ari is None or truth is None:
            return None
        colours = _colours_of_classes(counts)

        def tint(i: int) -> str:
            return f"--c: var(--c{colours.get(i)}, gray)"  # no variable is called --cNone, so class −1 is grey

        shown = _largest(counts.sum(axis=0), CLASSES)
        head = [[h("i.dot", style=tint(i)), " ", h("bdi", _shorten(self.source.classes[i]))] for i in shown]
        highest = counts.max()
        rows = []
        for j in self.listed:
            rows.append([self._title(j), *(_count_cell(counts[j, i], highest) for i in shown)])

        scatter = drawings.scatter(view, truth, tint, "The rows, coloured by class")
        figure = h("figure", scatter, h("figcaption.note", "The same view, coloured by class."))
        score = h("strong", "ARI ", h("span", formatting.score(ari), data_value="ari"), ".")
        content = [
            h("p", score, " ", words.agreement(ari)),
            h(".beside", table(["Cluster", *head], rows, "counts"), figure),
        ]
        if counts.shape[1] > CLASSES:
            content.append(h("p.note", f"The table has the {CLASSES} largest of {counts.shape[1]:,} classes."))
        return section("Against the known classes", content)

    def examples(self) -> Node:
        """Show the most typical and the farthest rows of each cluster."""
        selection = self.source.selection
        numbering = selection.table.line.capitalize() if selection else "Row"
        if not selection and (self.source.data.skipped or self.source.saved_as):  # their rows' numbers are not known
            numbering = "Point"
        columns = ["Picture"] if self.source.pictures else self.findings.examples.columns
        head = ["Kind", numbering, *columns, "Distance"]

        tables = []
        for j in self.listed:
            if len(self.clusters.members[j]):
                typical, farthest = self.clusters.ends(j)
                rows = [self._example_row("Typical", point) for point in typical]
                rows += [self._example_row("Farthest", point) for point in farthest]
                tables.append(folded(self._title(j).children, table(head, rows, "rows"), self.live))
        note = h("p.note", "Those nearest to their cluster’s centroid, and those farthest from it.")
        return section("Typical and farthest rows", note, tables)

    def _example_row(self, kind: str, point: int) -> list[Any]:
        source = self.source
        examples = self.findings.examples
        coordinates = source.data.points[point]
        place = source.selection.table.lines[source.table_rows[point]] if source.selection else point
        if picture := self._picture(coordinates, f"Row {place}"):
            cells = [picture]
        elif examples.cells.get(point):
            cells = [_text_cell(text) for text in examples.cells[point]]
        else:
            cells = [_text_cell(f"{x:.6g}") for x in coordinates[: len(examples.columns)]]
        return [h("th", kind, scope="row"), f"{place:,}", *cells, plain(self.clusters.distances[point])]


def _largest(sizes: np.ndarray, most: int) -> list[int]:
    """Return the places of the largest sizes, in the order of the places."""
    largest_first = np.argsort(-sizes, kind="stable")
    return sorted(largest_first[:most].tolist())


def _longest_word(text: str) -> int:
    return max(map(len, text.split()), default=0)


def _shorten(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…"


def _text_cell(text: str) -> Node:
    return h("td" if len(text) <= SHORT_CELL else "td.text.long", _shorten(text))


def _count_cell(number: int, highest: int) -> Node:
    text = f"{number:,}" if number else "·"
    return h("td.count", text, style=f"--heat: {number / highest:.2f}")


def _heat_cell(text: str, deviation: float) -> Node:
    """Colour a mean by its deviation. A notable one gets an arrow too, so that colour is not the only sign."""
    is_high = deviation > 0
    arrow = None
    if abs(deviation) >= traits.NOTABLE:
        arrow = h("i", "▲" if is_high else "▼")
    heat = min(abs(deviation) / HOTTEST, 1)
    return h("td.high" if is_high else "td.low", arrow, text, style=f"--heat: {heat:.2f}")


def _colours_of_classes(counts: np.ndarray) -> dict[int, int]:
    """Give each class the colour of the cluster that has most of it, unless another class has more rows there."""
    k, classes = counts.shape
    spare_colours = iter(range(k, k + classes))
    colours: dict[int, int] = {}
    for i in np.argsort(-counts.max(axis=0), kind="stable").tolist():
        cluster = int(counts[:, i].argmax())
        is_taken = cluster in colours.values()
        colours[i] = next(spare_colours) if is_taken else cluster
    return colours
