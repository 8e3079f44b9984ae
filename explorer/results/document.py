"""The results as a document, which the page, a report and a notebook all show."""

from ..analysis.findings import Findings
from ..analysis.preparation.fitted import Decision
from ..runs.source import Source
from . import drawings, formatting, words
from .cluster_tables import ClusterTables
from .k_curve import merit_curve
from .tree import Node, folded, h, section, table


class Document:
    """Makes the sections of the results, each as a tree of nodes."""

    def __init__(self, source: Source, findings: Findings, names: list[str], live: bool = False) -> None:
        """Get ready to describe one solution.

        Args:
            source: The data.
            findings: What was measured of the solution.
            names: The name of each cluster, or "" for one that has none.
            live: Whether the document is for the explorer's page, where it has controls.
        """
        self.source = source
        self.findings = findings
        self.live = live
        self.clusters = findings.clusters
        self._tables = ClusterTables(source, findings, names, live)
        self._view = source.viewpoints.separating(self.clusters.labels)

    def whole(self, *lead: Node | str | None) -> Node:
        """Put all the sections together. `lead` goes above the clusters."""
        tabindex = 0 if self.live else None  # on the page both columns scroll, and the keyboard must reach them
        side = h(".side", self.how_many(), self.where(), tabindex=tabindex)
        sections = [
            self.overview(),
            self.preparation(),
            self._tables.means(),
            self._tables.other_columns(),
            self._tables.classes(self._view),
            self._tables.examples(),
        ]
        if not self.live:
            sections.append(section("The scores for each k", self._scores()))
        return h(".results", side, h(".findings", lead, sections, tabindex=tabindex))

    def facts(self) -> str:
        """Say how many rows were clustered, and by which columns."""
        return words.facts(self.source)

    def warning(self) -> Node | None:
        """Warn if one column outweighs all the others."""
        text = self.source.imbalance
        if not text:
            return None
        if self.live:
            return h("p.caution", h("span", text), h("button", "Standardise", data_command="standardise"))
        return h("p.caution", h("span", text), " Standardise to even them out.")

    def overview(self) -> Node:
        """Show each cluster's size, traits, firmness and verdict."""
        return self._tables.overview()

    def preparation(self) -> Node | None:
        """List the decisions of the preparation, if there were any, each with the way to undo it."""
        decisions = self.source.preparation.decisions
        if not decisions:
            return None
        items = [h("li", h("span", decision.sentences), self._way_to_undo(decision)) for decision in decisions]
        return section("How the table was prepared", h("ul.decisions", items, data_value="preparation"))

    def _way_to_undo(self, decision: Decision) -> Node | None:
        if not decision.option:
            return None
        if not self.live:
            return h("small", words.undoing(decision))
        name = words.SWITCHES[decision.option]
        if decision.is_on:
            return h("button", "Undo", aria_label=f"Undo: {name.lower()}", data_option=decision.option, data_on="false")
        return h("button", name, aria_label=name, data_option=decision.option, data_on="true")

    def how_many(self) -> Node:
        """Show the suggested k, and the curve behind it."""
        ranking = self.findings.ranking
        k = self.clusters.k
        headline, remark = words.suggestion(ranking, self.findings.judgement)

        hint = f"The band marks k = {k:,}. " if k <= len(ranking.scores["k"]) else ""
        offers = []
        all_scores = None
        if self.live:
            hint += "Click a k to open it."
            offers = [self._opener(other, f"Open k = {other}") for other in self._worthy_ks() if other != k]
            all_scores = folded("All scores", self._scores(), self.live)
        return section(
            "How many clusters?",
            h("p", h("strong", headline, data_value="suggestion"), " ", remark),
            merit_curve(ranking, k, self.live),
            h("p.offers", offers, h("span.note", hint, " ", words.why_not_the_highest(ranking))),
            all_scores,
        )

    def _worthy_ks(self) -> list[int]:
        """List the suggested k, those that do nearly as well, and the number of separate clusters."""
        ranking = self.findings.ranking
        ks = [ranking.suggested, *ranking.runners_up]
        if ranking.k != 1 and ranking.k not in ks:
            ks.append(ranking.k)
        return ks

    def _scores(self) -> Node:
        """Make the table of all the scores of each k."""
        ranking = self.findings.ranking
        head = ["k", "Merit", "SSE", "Calinski-Harabasz", "BIC", "Silhouette", "Gap"]
        columns = [formatting.alike(ranking.scores[name]) for name in ("merit", "sse", "calinski_harabasz", "bic")]
        for name in "silhouette", "gap":
            columns.append([formatting.score(value) for value in ranking.scores[name]])

        rows = []
        for k, cells in enumerate(zip(*columns), start=1):
            rows.append([h("th", self._opener(k, str(k)), scope="row"), *cells])
        sample = f" They come from a sample of {ranking.sampled:,} rows." if ranking.sampled else ""
        return h("div", h("p.note", words.SCORES, sample), table(head, rows, "scores"))

    def _opener(self, k: int, label: str) -> Node | str:
        """Make a button that opens the solution with k clusters. Off the page, it is only its label."""
        return h("button", label, data_k=k, aria_label=f"Open k = {k}") if self.live else label

    def where(self) -> Node:
        """Show the rows in a flat view, coloured by cluster."""
        clusters = self.clusters
        label = "The rows, coloured by cluster"
        picture = drawings.scatter(self._view, clusters.labels, self._tables.tint, label, clusters.step)

        notes = []
        if self.source.n > drawings.DOTS:
            notes.append(f"A sample of {drawings.DOTS:,} rows. ")
        if self.source.d == 2:
            notes.append(self._view.naming)
        elif self.source.d > 2:
            notes.append(f"The flat view of {self.source.d:,} dimensions that best separates these clusters.")
        if clusters.mixture:
            notes.insert(0, "Each oval reaches 2 deviations. ")
        return section("Where they lie", picture, h("p.note", notes), self._other_shape())

    def _other_shape(self) -> Node | None:
        """Offer the other shape of cluster, on the page and for a table."""
        if not self.live or not self.source.prepared or self.clusters.k == 1:
            return None
        if self.clusters.mixture:
            return h("p.offers", h("button", "Use round clusters", data_algorithm="tuned_swap"))
        return h("p.offers", h("button", "Use ovals", data_algorithm="tuned_em"))
