"""llama-bench: every spelling of its output, its names, and the simplified record."""
import csv
import io
import json

import pytest

from test_import import figures, fixture, read, run_import

PROMPT, GENERATION, DEEP = json.loads(fixture("llama.json"))


def test_every_field_is_kept(folder):
    test = read(folder, fixture("llama.json"))["small-q4 pp512"]
    kept = test["context"] | test["details"] | {
        "samples_ns": test["metrics"]["time"]["samples"],
        "samples_ts": test["metrics"]["tokens_per_second"]["samples"]}
    assert kept == PROMPT | {"model_filename": "small-q4.gguf", "harness": "llama-bench",
                             "test": "pp512"}
    assert test["metrics"]["tokens_per_second"]["better"] == "higher"


def test_each_spelling_gives_the_same_fields(folder):
    whole = read(folder, fixture("llama.json"))
    assert read(folder, fixture("llama.jsonl")) == whole
    for name, test in read(folder, fixture("llama.csv")).items():
        assert json.dumps([test["context"], test["details"]]) == json.dumps(
            [whole[name]["context"], whole[name]["details"]])
        assert test["metrics"]["time"]["value"] == test["details"]["avg_ns"]

    deep = read(folder, fixture("llama.md"))["llama 1B Q4_0 tg128 @ d1024"]
    rate = round(DEEP["avg_ts"], 2)
    assert figures({"": deep})[""] == {"tokens_per_second": rate, "time": 128e9 / rate}
    assert (deep["details"]["build_number"], deep["context"]["n_gpu_layers"]) == (7000, 99)


def resaved(separator, respell=lambda key, cell: cell, order=list):
    rows = list(csv.reader(io.StringIO(fixture("llama.csv"))))
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [["Results"], order(rows[0])]
        + [order(list(map(respell, rows[0], row))) for row in rows[1:]] + [[""] * len(rows[0])])
    return text.getvalue()


def german(key, cell):
    if key.endswith(("_ns", "_size")):
        return f"{int(cell):,}".replace(",", ".")
    return "0" if key == "tensor_split" else cell.replace(".", ",") if "_ts" in key else cell


@pytest.mark.parametrize("text", [
    resaved(","), resaved("\t"), resaved(";", german), resaved(",", order=reversed),
    resaved(",", lambda key, cell: f"{int(cell):,}" if key.endswith("_ns") else cell),
    resaved(",", lambda key, cell: "TRUE" if key == "use_mmap" else cell),
], ids=range(6))
def test_a_csv_survives_a_spreadsheet(folder, text):
    assert run_import(folder, text).stdout == run_import(folder, fixture("llama.csv")).stdout


@pytest.mark.parametrize("key, cell, message", [
    ("avg_ns", "1.0E+08", "has lost digits"),
    ("avg_ts", "5.120.960.000", "does not fit avg_ns"),
    ("avg_ts", "#VALUE!", "is not a number"),
])
def test_what_a_spreadsheet_spoilt_is_refused(folder, key, cell, message):
    text = resaved(";", lambda column, old: cell if column == key else old)
    error = run_import(folder, text, code=2).stderr
    assert f"in:3: {key}" in error and message in error


def test_markdown_of_other_eras_and_options(folder):
    found = read(folder, """
| model    | size | backend | fa | ot                | test   | t/s           |
| -------- | ---: | ------- | -: | ----------------- | ------ | ------------: |
| llama 7B | 1 GB | CUDA    |  1 | blk.(1|2).*=CPU   | tg 128 | 10.00 ┬▒ 0.50 |
| llama 7B | 1 GB | CUDA    |  0 | none              | tg 128 | **20.00 ± 1** |

build: 0a1b2c3 (1)
""")
    assert list(found) == ["llama 7B tg128 flash_attn=true", "llama 7B tg128 flash_attn=false"]
    first, second = found.values()
    assert first["context"]["options"] == "flash_attn=true tensor_buft_overrides=blk.(1|2).*=CPU"
    assert second["context"]["options"] == "flash_attn=false"
    assert second["metrics"]["tokens_per_second"]["value"] == 20


def test_a_table_without_the_column_had_automatic_attention_if_the_other_side_knows_it(folder):
    heading = "| model | fa | lzm | repack | test | t/s |\n"
    folder.write("old", "| model | test | t/s |\n| m | tg8 | 20 |\n")
    folder.write("new", heading + "| m | 0 | auto | 1 | tg8 | 10 |\n"
                                  "| m | -1 | auto | 1 | tg8 | 20 |\n"
                                  "| m | -1 | off | 0 | tg8 | 10 |\n")
    results = folder.json("compare", "old", "new")["results"]
    assert [each["verdict"] for each in results] == ["new", "unchanged", "new"]
    assert [each["context"]["options"] for each in read(folder, folder.read("new")).values()] == [
        "flash_attn=false", "the defaults", "lazy_mode=off repack=false"]


@pytest.mark.parametrize("changes, names", [
    ([{}, {"model_filename": "C:\\m\\big.gguf", "n_threads": 2}], ["small-q4 pp512", "big pp512"]),
    ([{"n_threads": 4}, {}], ["small-q4 pp512 n_threads=4", "small-q4 pp512 n_threads=8"]),
    ([{}, {"tensor_split": "1/2"}],
     ["small-q4 pp512 tensor_split=0.00", "small-q4 pp512 tensor_split=1:2"]),
    ([{}, {"model_filename": "other/small-q4.gguf"}], ["small-q4 pp512", "small-q4 pp512 #2"]),
    ([{"future": 1}, {"future": 2}], ["small-q4 pp512 future=1", "small-q4 pp512 future=2"]),
    ([{"n_gen": 4, "n_depth": 64}], ["small-q4 pp512+tg4 @ d64"]),
])
def test_names_hold_only_what_tells_tests_apart(folder, changes, names):
    assert list(read(folder, json.dumps([PROMPT | change for change in changes]))) == names


def test_a_repeated_test_gives_more_samples(folder):
    def samples(text):
        return read(folder, text)["small-q4 pp512"]["metrics"]["time"]["samples"]

    assert samples(fixture("llama.jsonl") * 2) == PROMPT["samples_ns"] * 2
    assert samples(fixture("llama.csv") * 2) == [PROMPT["avg_ns"]] * 2
    two_builds = json.dumps([PROMPT, PROMPT | {"build_commit": "fff"}])
    assert "another build" in run_import(folder, two_builds).stderr
    table = fixture("llama.md")
    assert not run_import(folder, table * 2).stderr
    two_builds = table + table.replace("build: ", "build: f")
    assert "another build" in run_import(folder, two_builds).stderr


def test_a_forks_spelling_of_depth(folder):
    table = fixture("llama.md")
    assert read(folder, table.replace(" @ d1024", "@pp1024")) == read(folder, table)


def test_a_table_that_was_edited_to_compare_two_runs_is_refused(folder):
    table = "| model | test | t/s (old) | t/s (new) |\n| llama 7B | pp512 | 10.00 | 12.00 |\n"
    assert 'in:1: no column is headed just "t/s"' in run_import(folder, table, code=2).stderr


def simplified(folder, records, code=0):
    return run_import(folder, json.dumps(records), "--to", "llama-simplified", code=code)


def test_the_simplified_record_is_found_by_token_counts(folder):
    expected = json.loads(fixture("llama-simplified.json")) | {"model": "small-q4.gguf"}
    assert json.loads(simplified(folder, [GENERATION, PROMPT]).stdout) == [expected]
    assert figures(read(folder, fixture("llama-simplified.json"))) == {
        "small-q4 pp": {"tokens_per_second": PROMPT["avg_ts"]},
        "small-q4 tg": {"tokens_per_second": GENERATION["avg_ts"]}}


def test_simplified_records_say_how_they_differ_and_what_is_left_out(folder):
    longer = PROMPT | {"n_prompt": 1024}
    done = simplified(folder, [PROMPT, longer, GENERATION, DEEP, PROMPT | {"n_depth": 1024},
                               PROMPT | {"n_gen": 4}])
    records = json.loads(done.stdout)
    assert [(each["n_depth"], each["prompt_run"]["n_prompt"]) for each in records] == [
        (0, 512), (0, 1024), (1024, 512)]
    assert done.stderr.strip().endswith(": small-q4 pp512+tg4")
    again = read(folder, done.stdout)
    assert len(again) == 5 and not any("samples" in json.dumps(each) for each in again.values())
    assert "both -p and -n" in simplified(folder, [PROMPT], code=2).stderr
