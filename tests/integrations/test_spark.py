import datetime
import os
import shutil
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import fieldcut
from fieldcut.cli import main
from fieldcut.integrations import spark

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXTS = [*(EXAMPLES / "citations.txt").read_text("utf-8").splitlines(), None, "", "🚲 日本語, 1998."]


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    sql = pytest.importorskip("pyspark.sql", reason="needs the spark extra")
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java")
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # Quicker for so short a run
        "spark.sql.execution.arrow.maxRecordsPerBatch": "50",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("PYTHONPATH", str(Path(fieldcut.__file__).parents[1]))
        with sql.SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def model():
    five = (EXAMPLES / "five.txt").read_text("utf-8").splitlines()
    return fieldcut.learn(TEXTS, examples=five, types={"year": "year", "volume": "money", "pages": "number"})


def test_spark_returns_exactly_what_one_process_does(session, model):
    frame = session.createDataFrame(list(enumerate(TEXTS)), "id long, raw string")
    assert frame.rdd.getNumPartitions() == 2
    rows = [row.asDict() for row in spark.parse(model, frame, "raw").collect()]
    expected = model.parse(TEXTS).to_arrow().to_pylist()
    assert rows == [{"id": at, "raw": TEXTS[at], **fields} for at, fields in enumerate(expected)]
    assert sum(row["year_value"] is not None for row in rows) > len(rows) / 2


def test_a_column_that_is_named_like_a_field_is_kept(session, model):
    frame = session.createDataFrame([("007", TEXTS[0])], "Year string, raw string")
    (row,) = spark.parse(model, frame, "raw", confidence=False).collect()
    assert row["Year"] == "007"
    assert row[2:] == tuple(model.parse(TEXTS[:1], confidence=False).to_arrow().to_pylist()[0].values())


def test_a_column_that_is_not_text_is_refused_before_any_job_runs(session, model):
    with pytest.raises(fieldcut.FieldcutError, match="raw"):
        spark.parse(model, session.createDataFrame([], "id long, raw string"), "id")


def test_spark_reads_what_was_cut_from_its_own_folder_of_parts(session, model, tmp_path):
    folder, output, saved = (str(tmp_path / name) for name in ("parts", "out.parquet", "model.fieldcut"))
    frame = session.createDataFrame(list(enumerate(TEXTS[:6])), "id long, raw string").selectExpr(
        "*",
        "timestamp'9999-12-31 00:00:00' as valid_to",
        "timestamp_ntz'2024-01-02 03:04:05' as seen",
        "map('a', array(1.5)) as more",
        "int(id % 2) as half",
    )
    frame.write.partitionBy("half").parquet(folder)
    model.save(saved)
    for source in (folder, output):
        assert main(["parse", saved, source, "--column", "raw", "-o", output]) == 0
    cut, expected = session.read.parquet(output).orderBy("id"), model.parse(TEXTS[:6]).to_arrow()
    assert cut.dtypes[:6] == frame.dtypes and cut.columns[6:] == expected.column_names
    assert cut.select(frame.columns).collect() == frame.collect()
    assert [row.asDict() for row in cut.select(expected.column_names).collect()] == expected.to_pylist()
    assert pq.read_table(output)["valid_to"][0].as_py().year == 9999


def test_one_partition_settles_the_dates_of_another(session):
    marked = [
        f"[{shop}](shop) on [{date}](date)" for shop, date in (("ALDI", "03/04"), ("AL-DI", "25/04"), ("Spar", "01/02"))
    ]
    model = fieldcut.learn(examples=marked, types={"date": "date"}, values={"shop": ["Aldi"]})
    rows = [("AL-DI on 03/04", datetime.date(2019, 4, 5))] * 60 + [("Spar on 25/04", datetime.date(2024, 5, 1))]
    frame = session.createDataFrame(rows, "raw string, posted date")
    found = spark.parse(model, frame, "raw", reference_date="posted").select("shop_name", "date_value").collect()
    assert list(map(tuple, found)) == [("Aldi", datetime.date(2019, 4, 3))] * 60 + [(None, datetime.date(2024, 4, 25))]
    with pytest.warns(fieldcut.FieldcutWarning, match="60 dates of date could be read in two orders"):
        spark.parse(model, frame.where("raw like 'AL%'"), "raw", reference_date=2024)


def test_spark_explodes_as_one_process_does(session):
    lines = [
        "[Kane](scorer) [12](minute)', [45](minute)'; [Saka](scorer) [80](minute)'",
        "[Foden](scorer) [9](minute)'",
    ]
    texts = ["Kane 12', 45'; Saka 80'", None, "Foden 9'", "Saka 3', 61'"]
    model = fieldcut.learn(texts, examples=lines, types={"minute": "number"})
    frame = session.createDataFrame(list(enumerate(texts)), "id long, raw string")
    rows = spark.parse(model, frame, "raw", explode=["scorer", "minute"]).collect()
    goals = [(0, "Kane", 12), (0, "Kane", 45), (0, "Saka", 80), (1, None, None), (2, "Foden", 9)]
    assert [(row.id, row.scorer, row.minute_value) for row in rows] == [*goals, (3, "Saka", 3), (3, "Saka", 61)]
    numbers = [row.row for row in rows]
    assert numbers == sorted(numbers) and numbers[0] == 1 and len(set(numbers)) == len(texts)
    assert "minute_values" not in rows[0].asDict()
