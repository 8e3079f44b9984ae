"""What is done to a table's columns, unasked and on request."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import skew
from sklearn.metrics import adjusted_rand_score

from randomswap import datasets, explorer

N = 240
GROUP = np.arange(N) % 3


def people(seed=0):
    """Three plain groups, in unlike units."""
    random = np.random.RandomState(seed)
    centres = np.array([[25, 20_000, 11], [45, 90_000, 3], [68, 55_000, 7]])
    return pd.DataFrame(random.normal(centres[GROUP], [2.5, 4000, 0.5]), columns=["age", "income", "visits"])


def agreement(result):
    return adjusted_rand_score(GROUP, result.labels)


def test_unlike_units_are_scaled_and_that_can_be_undone():
    table = people()
    np.testing.assert_allclose(explorer.prepare(table).points, (table - table.mean()) / table.std(ddof=0))
    np.testing.assert_array_equal(explorer.prepare(table, standardise=False).points, table)
    assert "scaled to the same spread" in str(explorer.cluster(table).preparation)


@pytest.mark.parametrize(
    "name",
    ["blobs", "outliers", "weighted", "sine", "digits", "separated-64", "s1", "a3", "unbalance", "europe", "birch2"],
)
def test_benchmark_sets_and_pixels_are_left_as_they_are(name, real):
    data = real(name)
    for given in data, data.points:
        np.testing.assert_array_equal(explorer.prepare(given).points, data.points)


@pytest.mark.parametrize("names", [["lat", "lon"], ["X", "Y"], ["easting", "northing"], ["UMAP1", "UMAP2"]])
def test_coordinates_are_left_as_they_are(names):
    table = pd.DataFrame(np.random.RandomState(0).lognormal(size=(200, 2), sigma=0.3) * [1, 15], columns=names)
    np.testing.assert_array_equal(explorer.prepare(table).points, table)


def test_columns_without_names_are_scaled_if_their_sizes_differ():
    np.testing.assert_allclose(explorer.prepare(people().to_numpy()).points.std(axis=0), 1)


def test_an_embedding_is_left_as_it_is_and_offered_cosine_distance():
    random = np.random.RandomState(0)
    rows = (random.normal(size=(3, 48))[GROUP] + random.normal(0, 0.3, (N, 48))) * random.uniform(0.05, 3, (N, 1))
    plain = explorer.cluster(rows, 3)
    cosine = explorer.cluster(rows, distance="cosine")
    np.testing.assert_array_equal(explorer.prepare(rows).points, rows)
    assert "cosine distance may suit" in str(plain.preparation) and agreement(plain) < 0.8
    assert agreement(cosine) == 1 and cosine.assign(7 * rows).cluster.equals(cosine.labels)


@pytest.mark.parametrize("side", [1, -1])
def test_a_long_tail_is_evened_out_and_centroids_stay_plain_means(side):
    table = people().assign(spend=side * np.random.RandomState(1).lognormal(5, 1.2, N))
    assert abs(skew(explorer.prepare(table).points[:, 3])) < 1 < abs(skew(table.spend))
    assert abs(skew(explorer.prepare(table, logarithm=False).points[:, 3])) > 1.5
    result = explorer.cluster(table, 3)
    np.testing.assert_allclose(result.centroids, table.groupby(result.labels).mean())
    assert "“spend” has a long tail" in str(result.preparation)


def test_the_unit_of_a_column_changes_nothing():
    table = people().assign(spend=np.random.RandomState(1).lognormal(5, 1.2, N).round())
    other = table * [12, 1e-3, 1, 100] + [0, 0, 1e6, 0]
    np.testing.assert_allclose(explorer.prepare(other).points, explorer.prepare(table).points, atol=1e-6)


def test_rows_with_gaps_get_their_clusters_and_the_means_are_of_known_values():
    table = people().mask(
        np.eye(3, dtype=bool)[np.random.RandomState(0).randint(3, size=N)] & (np.arange(N) > 50)[:, None]
    )
    result = explorer.cluster(table)
    assert (result.k, result.kind) == (3, "separate") and agreement(result) > 0.97
    assert result.assign(table).cluster.equals(result.labels) and "189 rows have a gap" in str(result.preparation)
    np.testing.assert_allclose(result.centroids, table.groupby(result.labels).mean())
    assert table.loc[result.profiles.typical].notna().all(axis=None)
    with pytest.warns(UserWarning, match="189 rows were skipped"):
        assert explorer.cluster(table, 3, fill=False).labels.count() == 51


def test_a_word_among_numbers_is_a_gap_that_is_named(tmp_path):
    people().astype(object).assign(age=lambda t: t.age.mask(t.index == 5, "4o")).to_csv(tmp_path / "t.csv", index=False)
    result = explorer.cluster(tmp_path / "t.csv")
    assert agreement(result) == 1 and "line 7 (“age” is “4o”)" in str(result.preparation)


@pytest.mark.parametrize("names", [["age", "income", "visits"], ["x", "y", "z"]])
@pytest.mark.parametrize(("rows", "factor"), [([7], 100), ([7], -1e9), ([3, 40, 41, 90, 200], 30)])
def test_extreme_rows_are_named_and_neither_take_a_cluster_nor_merge_two(rows, factor, names, tmp_path):
    table = people().set_axis(names, axis=1) / [2.5, 4000, 0.5]
    table.iloc[rows, 1] *= factor
    result = explorer.cluster(table)
    assert (result.k, result.kind) == (3, "separate") and agreement(result) > 0.93
    assert all(f"row {row} (“{names[1]}” is" in str(result.preparation) for row in rows)
    np.testing.assert_allclose(result.centroids[names[1]], table[names[1]].drop(rows).groupby(result.labels).mean())
    assert np.flatnonzero(result.assign(table).far).tolist() == rows
    assert agreement(explorer.cluster(table, 3, cap=False, logarithm=False, damp=False)) < 1
    result.save(tmp_path / "model.json")
    assert f"row {rows[0]}" not in (tmp_path / "model.json").read_text("utf-8")


@pytest.mark.parametrize("every", [38, 5])
def test_a_code_for_a_gap_is_one(every):
    table = people()
    table.loc[::every, "visits"] = -999
    result = explorer.cluster(table)
    assert agreement(result) == 1 and "-999 in “visits” is taken for a gap" in str(result.preparation)
    assert result.centroids.visits.min() > 2 and not result.assign(table).far.any()
    assert explorer.prepare(table, standardise=False).points.min() == -999


def test_a_wide_far_group_is_no_tail():
    random = np.random.RandomState(0)
    table = pd.DataFrame(random.normal(20 + 8 * np.eye(3)[np.arange(900) % 3]), columns=["a", "b", "c"])
    table.iloc[:12] = random.normal(120, 10, (12, 3))
    result = explorer.cluster(table)
    assert "tail" not in str(result.preparation) and result.labels[:12].isin(result.labels[12:]).sum() == 0
    assert adjusted_rand_score(np.arange(12, 900) % 3, result.labels[12:]) == 1


def test_a_far_row_that_is_left_as_it_is_does_not_hide_the_groups():
    table = people() / [2.5, 4000, 0.5]
    table.iloc[0, 0] = 2000
    result = explorer.cluster(table, standardise=False)
    assert sorted(result.stability.verdict) == ["real", "real", "real", "too few"]


def test_a_new_row_may_have_an_empty_column():
    result = explorer.cluster(people())
    row = pd.DataFrame({"age": [None], "income": [90_000], "visits": [3]})
    assert result.assign(row).cluster[0] == result.labels[1]


def test_a_small_far_group_is_a_cluster_and_no_extreme():
    random = np.random.RandomState(0)
    table = pd.DataFrame(random.normal(size=(1000, 3)), columns=["a", "b", "c"])
    table.iloc[:12] += 25
    result = explorer.cluster(table)
    assert (sorted(result.profiles["size"]), result.kind) == ([12, 988], "separate")


def test_noise_beside_groups_counts_for_less():
    random = np.random.RandomState(0)
    table = pd.DataFrame({"size": random.normal(8 * GROUP), "luck": random.rand(N), "mood": random.normal(size=N)})
    result = explorer.cluster(table)
    assert agreement(result) == 1 and "“luck” and “mood” show no groups" in str(result.preparation)
    np.testing.assert_allclose(explorer.prepare(table, damp=False).points.std(axis=0), 1)


def test_a_rare_yes_makes_no_cluster():
    result = explorer.cluster(people().assign(complained=np.arange(N) % 40 == 0))
    assert agreement(result) == 1


def test_categories_yes_or_no_and_dates_count_when_they_are_named(tmp_path):
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(400 * GROUP + np.arange(N) % 50, "D")
    table = pd.DataFrame({"plan": np.array(["free", "Pro", "team"])[GROUP], "joined": days.strftime("%d/%m/%Y")})
    table = table.assign(paid=np.where(GROUP > 0, "Yes", "No"), luck=np.random.RandomState(0).rand(N))
    table.loc[4, "plan"] = " pro"
    table.loc[7, "plan"] = None
    assert explorer.prepare(table).columns == ("luck",)
    for features in ["plan"], ["joined"], ["plan", "joined", "paid"]:
        with pytest.warns(UserWarning) if features == ["plan"] else np.errstate():
            result = explorer.cluster(table, 3, features=features)
        assert adjusted_rand_score(GROUP[8:], result.labels[8:]) == 1

    pro = result.centroids.loc[result.labels[1]]
    assert pro.drop("joined").to_dict() == {"plan: free": 0, "plan: Pro": 1, "plan: team": 0, "paid: Yes": 1}
    assert abs(pro.joined - days[GROUP == 1].mean()) < pd.Timedelta("1s")
    result.save(tmp_path / "model.json")
    new = pd.DataFrame({"paid": ["YES", "yes"], "plan": ["PRO", "unheard of"], "joined": ["2021-03-01", "01/03/2021"]})
    assert explorer.load_model(tmp_path / "model.json").assign(new).cluster.tolist() == [result.labels[1]] * 2


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([f"0{1 + i % 9}/0{1 + i % 4}/2020" for i in range(N)], "either way round"),
        (map("n{}".format, range(N)), "no cat"),
    ],
)
def test_a_column_that_cannot_be_a_feature_is_refused_with_the_cause(cells, words):
    with pytest.raises(ValueError, match=f"“odd”.*{words}"):
        explorer.cluster(people().assign(odd=list(cells)), features=["age", "odd"])


def test_other_columns_describe_the_clusters():
    topics = np.array(["the delivery was late again", "the price is far too high", "the staff were very kind"])
    remarks = [f"{topics[group]}, says customer {chr(97 + i % 26)}{chr(97 + i % 7)}" for i, group in enumerate(GROUP)]
    result = explorer.cluster(people().assign(Region=GROUP + 1, remark=remarks, Gender=np.where(GROUP, "m", "f")))
    first = result.profiles.loc[result.labels[0]]
    assert list(result.centroids) == ["age", "income", "visits"] and (first["Region: 1"], first["Gender: f"]) == (1, 1)
    assert set(first["remark: words"].split(", ")) == {"delivery", "was", "late", "again"}
    assert result.ari is None and "words in remark" in first.description


def test_a_last_column_of_text_is_the_class_only_by_its_name_or_on_request():
    table = people().assign(ocean=np.array(["bay", "inland", "isle"])[GROUP])
    assert datasets.read(table).labels is None and explorer.cluster(table, label="ocean").ari == 1


def test_what_a_program_has_replaced_in_a_data_set_is_kept():
    data = datasets.read(people().assign(n=1, species=np.arange(N) % 2), weight="n")
    assert explorer.cluster(data, 3).ari < 0.1
    assert explorer.cluster(replace(data, labels=GROUP.astype(np.int32)), 3).ari == 1
    np.testing.assert_array_equal(explorer.prepare(replace(data, weights=1.0 + GROUP)).weights, 1.0 + GROUP)
    found = explorer.prepare(replace(data, centroids=data.points[:3]))
    np.testing.assert_allclose(found.centroids, found.points[:3])


def test_counts_as_weights_prepare_as_the_repeated_rows_do():
    table = people().assign(spend=np.random.RandomState(1).lognormal(5, 1.2, N))
    table.loc[3, "age"] = 999
    counts = np.arange(N) % 4
    weighed = explorer.prepare(table.assign(n=counts), weight="n").points
    np.testing.assert_allclose(
        np.repeat(weighed, counts, axis=0), explorer.prepare(table.loc[table.index.repeat(counts)]).points
    )


@pytest.mark.parametrize("option", [{"standardise": "yes"}, {"fill": None}, {"distance": "manhattan"}])
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        explorer.cluster(people(), **option)


@pytest.mark.parametrize("change", [{"scales": []}, {"donors": [[1]]}, {"scales": [{"spread": 0}] * 3}])
def test_a_damaged_preparation_is_refused(change, tmp_path):
    path = tmp_path / "model.json"
    explorer.cluster(people(), 3).save(path)
    model = json.loads(path.read_text("utf-8"))
    path.write_text(json.dumps(model | {"preparation": model["preparation"] | change}))
    with pytest.raises(ValueError, match="damaged"):
        explorer.load_model(path)
