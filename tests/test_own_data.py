"""A file as people save it gives the clean file's table, or a message that names the cause."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from helpers import datasets, own_data
from helpers.tables import NoHeader, Table, TableError, read_table

CLEAN = """town,size m2,price
Åre,50.5,1200
Oslo,61,1850
Åre,72.25,1700
Oslo,48,1500
Åre,90,2300
Oslo,85.5,2750
Åre,66,1640
Oslo,39,1310
"""
SEMICOLONS = CLEAN.replace(",", ";")
WHOLE = SEMICOLONS.replace(".5", "").replace(".25", "")


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "flats.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(save):
    def read(content, features=("size m2", "town"), target="price", **options):
        return own_data.load(save(content), target, features, **options)

    return read


def has_id(row):
    return "ID" in row


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("bom", "quoted"), [(True, False), (False, True)])
def test_a_table_records_how_it_was_written(save, delimiter, ending, bom, quoted):
    rows = [["Marks; term 1"], [], ["Last, First", "ID"], [' A "B"\r\nC', "007"], [], ["D", ""]]
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(rows)
    table = read_table(save("\ufeff" * bom + text.getvalue()), has_id)
    assert table == Table(rows, 2, delimiter, ending, bom, quoted)
    assert [number for number, _ in table.body] == [4, 6]


def test_one_column_and_no_header(save):
    assert read_table(save("ID\n1\n2"), has_id).rows == [["ID"], ["1"], ["2"]]
    with pytest.raises(NoHeader):
        read_table(save("a,b\n1,2\n"), has_id)


def test_the_rows_settle_the_delimiter_or_nothing_does(save):
    assert read_table(save("size, m2;price\n1;2\n"), lambda row: True).delimiter == ";"
    with pytest.raises(TableError, match="by commas or by semicolons"):
        read_table(save("size, m2;price\n1,5;2\n"), lambda row: True)


SAME = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands with points": SEMICOLONS.replace(".", ",").replace("1200", "1.200"),
    "thousands with commas": CLEAN.replace("1200", '"1,200"'),
    "thousands with spaces": CLEAN.replace("1200", "1\u00a0200"),
    "currency": CLEAN.replace("0\n", "0 €\n"),
    "Excel's UTF-8": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "title": "Flats, by price\nprice\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "footnote": CLEAN + "\nSource: adverts\n",
    "spelling of names": CLEAN.replace("town,size m2,price", " TOWN,Size_M2 ,Price"),
    "spelling of labels": CLEAN.replace("Oslo,48", "oslo ,48").replace("Åre,90", "A\u030are,90"),
    "spaces": CLEAN.replace(",", " , "),
}


@pytest.mark.parametrize("name", SAME)
def test_gives_the_clean_table(load, name):
    expected = pd.read_csv(io.StringIO(CLEAN)).to_dict("list")
    assert load(SAME[name]).to_dict("list") == expected


REFUSED = [
    (CLEAN.encode("cp1252"), 'save it as "CSV UTF-8"'),
    (CLEAN.encode("utf-16"), 'save it as "CSV UTF-8"'),
    ("a,b".encode("utf-16-le"), 'save it as "CSV UTF-8"'),
    ("\ufeff\n", "is empty"),
    ("town,size m2,price\n", "no rows under the header"),
    (CLEAN.partition("\n")[2], "needs a row of column names"),
    (CLEAN.replace(",", "|"), "commas, semicolons or tabs"),
    (CLEAN.replace("price", "prices"), "no column 'price'. Did you mean 'prices'"),
    ("a;b\n1;2\n", "Its columns are 'a', 'b'"),
    (CLEAN.replace("price", "price,Price").replace("0\n", "0,1\n"), "3 and 4 are both 'price'"),
    (CLEAN.replace("50.5", "50,5"), "Row 2 .* has 4 cells, but the header has 3"),
    (CLEAN.replace("61,", ""), "Row 3 has 2 cells"),
    (CLEAN.replace("Oslo,48", '"Oslo,48'), "Row 5 .* quotation mark"),
    (WHOLE.replace("1200", "1.200"), "Row 2 has '1.200'.* pass decimal="),
    (WHOLE.replace("1200", "1,200"), "Row 2 has '1,200'.* pass decimal="),
    (SEMICOLONS.replace("50.5", "50,5"), "mixes decimal points and decimal commas"),
    (CLEAN.replace("61", "about 61"), "Row 3 has 'about 61' in the column 'size m2'"),
    (CLEAN.replace("61", "1e999"), "Row 3 has '1e999'"),
    (CLEAN.replace("61", "6$1"), "not a plain number"),
    (CLEAN.replace("61", "61%"), "The units differ"),
    (CLEAN.replace("0\n", "0 kr\n"), "'1200 kr'.* not a plain number"),
    (CLEAN.replace("Åre", "2024-01-05").replace("Oslo", "2024-02-05"), "days elapsed"),
    (CLEAN.replace("Åre", "1st").replace("Oslo", "2nd"), "categories=..town"),
    (CLEAN + CLEAN, "Row 10 has 'price'"),
    (CLEAN + "Total,512.25,14250\n", "Row 10 looks like a summary"),
    (CLEAN + "Summe,512.25,14250\n", "Row 10 holds the total"),
    (CLEAN.replace("Åre", "Oslo"), "'town' is the same in every row"),
    (CLEAN.replace("Åre", "").replace("Oslo", ""), "'town' has no values"),
    (CLEAN.replace("1200", ""), "7 complete rows are too few"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[m for _, m in REFUSED])
def test_names_the_cause(load, content, message):
    with pytest.raises(TableError, match=message):
        load(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "town", "features": "price"}, "the target must be a number"),
        ({"features": ["Price"]}, "named twice"),
        ({"features": []}, "at least one feature"),
        ({"categories": ["floor"]}, "must be one of the features"),
        ({"decimal": ","}, "Row 2 has '50.5'"),
        ({"decimal": "comma"}, "must be"),
    ],
)
def test_names_a_wrong_argument(load, options, message):
    with pytest.raises(TableError, match=message):
        load(CLEAN, **options)


def test_names_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(TableError, match="There is no file gone.csv in"):
        own_data.load(tmp_path / "gone.csv", "y", ["x"])
    with pytest.raises(TableError, match="cannot be read"):
        own_data.load(tmp_path, "y", ["x"])


@pytest.mark.parametrize(("decimal", "value"), [(",", 1200), (".", 1.2)])
def test_decimal_settles_a_doubt(load, decimal, value):
    assert load(WHOLE.replace("1200", "1.200"), decimal=decimal).loc[2, "price"] == value


def test_a_doubt_settled_without_asking_is_reported(load, capsys):
    assert load(WHOLE.replace(";", ",").replace("1200", "1.200")).loc[2, "price"] == 1.2
    assert "Row 2 has '1.200'" in capsys.readouterr().out


def test_missing_values_and_text_are_reported_and_match_pandas(capsys):
    features = ["flipper_length_mm", "species", "sex"]
    data = own_data.load(datasets.FOLDER / "penguins.csv", "body_mass_g", features)
    notes = capsys.readouterr().out
    assert "Left out 11 of 344 rows" in notes
    assert "compare 'Chinstrap', 'Gentoo' with 'Adelie'" in notes
    expected = datasets.penguins()[["body_mass_g", *features]].dropna()
    assert data.to_dict("list") == expected.to_dict("list")
    assert list(data.index) == list(expected.index + 2)
    one_row = own_data.design(data[features].head(1))
    np.testing.assert_array_equal(one_row, [[1, 181, 0, 0, 1]])


def test_numbers_can_be_categories_and_names_cannot():
    cars = datasets.FOLDER / "cars.csv"
    data = own_data.load(cars, "mpg", ["cylinders"], categories=["Cylinders"])
    assert list(own_data.design(data[["cylinders"]]))[1:] == [f"cylinders: {k}" for k in "4568"]
    with pytest.raises(TableError, match=r"'name' is text with \d+ different values"):
        own_data.load(cars, "mpg", ["name"])


def test_names_dependent_columns(load):
    text = "y,c,other,f\n" + "".join(f"{c % 3},{c},{c * c},{1.8 * c + 32:.1f}\n" for c in range(12))
    with pytest.raises(TableError, match="'intercept', 'c' and 'f' are linearly dependent"):
        load(text, ["c", "other", "f"], "y")


@pytest.mark.parametrize(
    "date",
    ["2024-01-05T09:30:00Z", "5/1/24", "05.01.2024", "2024-01", "5 Jan 2024", '"May 5, 2024"'],
)
def test_recognises_dates(load, date):
    with pytest.raises(TableError, match="Row 2 .* looks like a date.* days elapsed"):
        load(CLEAN.replace("Åre", date).replace("Oslo", date))


def test_the_names_of_months_are_labels(load):
    assert set(load(CLEAN.replace("Åre", "May").replace("Oslo", "June"))["town"]) == {"May", "June"}


def test_merged_labels_are_reported(load, capsys):
    load(CLEAN)
    assert "Capitals" not in capsys.readouterr().out
    load(CLEAN.replace("Oslo,48", "oslo,48"))
    assert "reads 'oslo' as 'Oslo'" in capsys.readouterr().out


def hold_out_two(data):
    return own_data.prepare(data.iloc[:-2], data.iloc[-2:], "price", ["size m2", "town"])


LONGER = CLEAN + "Åre,55,1400\nOslo,70,2100\n"


@pytest.mark.parametrize("value", [-np.inf, np.inf, np.nan])
@pytest.mark.parametrize("name", ["size m2", "price"])
@pytest.mark.parametrize("row", [3, 11])
def test_names_a_value_that_a_transformation_spoilt(load, value, name, row):
    data = load(LONGER)
    data.loc[row, name] = value
    for use in (own_data.design, hold_out_two):
        with pytest.raises(TableError, match=f"Row {row} has {value} in the column '{name}'"):
            use(data)


@pytest.mark.parametrize("town", ["Bergen", "Visby"])  # the reference level, and another
def test_names_a_category_that_the_training_rows_lack(load, town):
    data = load(LONGER + f"{town},60,1900\n")
    with pytest.raises(TableError, match=f"No training row has '{town}' in the column 'town'"):
        hold_out_two(data)
    X, y, X_new, y_new = hold_out_two(data[data["town"] != town])
    assert list(X) == list(X_new) == ["intercept", "size m2", "town: Åre"]
    np.testing.assert_array_equal(X_new, [[1, 55, 1], [1, 70, 0]])
    assert list(y.index) == list(X.index) and list(y_new) == [1400, 2100]


def test_names_a_split_with_an_empty_side(load):
    with pytest.raises(TableError, match="no rows on one side"):
        hold_out_two(load(CLEAN).head(2))
