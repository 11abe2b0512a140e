"""Each format, as the programs that consume it read it."""
import html.parser
import json
import random
import re
import xml.etree.ElementTree as ElementTree

import pytest
import yaml

from scratch import BUILD, ROOT

DRIVER = BUILD / "tests/drivers/publish_report"
FIXTURE = ROOT / "tests/fixtures/report-v1.json"
FORMATS = ["junit", "tap", "json", "markdown", "html"]
EVERY_FORMAT = [word for name in FORMATS for word in (f"--{name}", name)]
AWKWARD = [
    "a # TODO later", "b \\# SKIP", "c \\", "d\nok 99", "Bail out!", "e: f", "\"g\": 'h'",
    "<script>alert(1)</script>", "</title></svg><img src=x>", "]]> &amp; <!--", "\x1b[2J\x07",
    "\uffff\u202e", "::error::x", "y\n::stop-commands::x", "z\r::warning::x", "##[error]x",
    "%0A::error::x", "i,file=j", "k | l", "m \\| n", "`o` ``` **p**", "[q](http://example.com)",
    "@someone #1 :smile: $x$", "www.example.com", "</details>", "_r_ ~~s~~", "`t @u`, `v`*",
    "並べ替え",
]


def result(name, verdict="regressed", ratio=1.5, **more):
    time = {"unit": "ns", "base": 1e6, "head": 1e6 * ratio, "ratio": ratio, "runs": 9,
            "interval": [ratio - 0.01, ratio + 0.01], "verdict": verdict,
            "thresholds": {"fail": 0.1}, "base_samples": [9e5, 1e6], "head_samples": [1e6, 2e6]}
    return {"suite": "core", "name": name, "verdict": verdict, "metrics": {"time": time}} | more


def report(*results, **more):
    return {"format": "benchgate-report", "version": 1, "status": "pass",
            "results": list(results)} | more


def awkward_report(texts):
    """Every string that a user controls holds one of the texts."""
    results = []
    for text in texts:
        each = result(text, suite=text, message=text, output=text, notes=[text + "."], cause=text,
                      reproduce=text, file=text, line=1)
        each["metrics"] = {text: each["metrics"]["time"] | {"unit": text, "reason": text}}
        results.append(each)
    joined = " ".join(texts)
    return report(*results, base={"reason": joined}, accept=joined, warnings=texts,
                  suites=[{"name": text, "mode": text, "notes": [text]} for text in texts])


def scrambled(seed):
    pieces = [*"#:\\`|<>&@[]()*_%\"'\n\r -a", "::", "##[", " TODO", "```", "\u00a0"]
    chance = random.Random(seed)
    return sorted({"".join(chance.choices(pieces, k=chance.randint(1, 8))) for _ in range(25)})


@pytest.fixture(params=[AWKWARD, *map(scrambled, range(4))], ids=["listed", *"abcd"])
def texts(request):
    return request.param


@pytest.fixture
def publish(folder):
    def run(document, *options, **settings):
        path = document if document == FIXTURE else folder.write("in.json", json.dumps(document))
        return folder.run(DRIVER, path, *options, **settings)
    return run


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.open, self.text, self.prose = [], set(), [], [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        if tag != "meta":
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text.append(data)
        if "code" not in self.open:
            self.prose.append(data)


def rendered(folder, path):
    extensions = [word for name in ("table", "autolink", "strikethrough") for word in ("-e", name)]
    return Page(folder.run("cmark-gfm", "--unsafe", *extensions, path).stdout)


def prove(folder, code):
    output = folder.run("prove", "--exec", "cat", "tap", code=code).stdout
    assert "Parse errors" not in output
    return output


def outcomes(folder):
    return {case.get("name"): case[0].tag
            for case in ElementTree.fromstring(folder.read("junit")).iter("testcase")}


def commands(log):
    """The lines that GitHub's runner would obey."""
    return [line for line in re.split("[\r\n]", log)
            if line.lstrip().startswith("::") or "##[" in line]


def without_geomean(text):
    """The fixture is older than that field."""
    return re.sub(r'^  "geomean": [\d.]+,\n', "", text, flags=re.M)


def test_a_version_1_report_comes_back_the_same(publish):
    assert without_geomean(publish(FIXTURE, "--json", "-", code=2).stdout) == FIXTURE.read_text()


def test_a_report_survives_sorted_keys_and_another_encoding(folder):
    text = json.dumps(json.loads(FIXTURE.read_text()), sort_keys=True, indent=1)
    path = folder.write("in.json", text.replace("\n", "\r\n").encode("utf-16"))
    assert folder.run(DRIVER, path, code=2).stdout == folder.run(DRIVER, FIXTURE, code=2).stdout


def test_the_manual_names_every_json_field(publish):
    harness_own = ("context", "details")

    def keys(value):
        if isinstance(value, list):
            return set().union(*map(keys, value))
        if not isinstance(value, dict):
            return set()
        return set(value) | keys([list(inner.values()) if key == "metrics" else inner
                                  for key, inner in value.items() if key not in harness_own])

    named = set(re.findall(r"`(\w+)`", (ROOT / "docs/json.md").read_text()))
    assert keys(json.loads(publish(FIXTURE, "--json", "-", code=2).stdout)) <= named


def test_every_field_is_read_back(publish):
    written = json.loads(FIXTURE.read_text())
    written |= {"strict": True, "error": "two\nlines", "head": {"commit": "abc", "reason": None},
                "shard": {"index": 2, "count": 3, "plan": "p"}}
    written["results"][0]["metrics"]["time"] |= {"ratio": None, "interval": [0.1 + 0.2, None]}
    written["suites"][0]["asides"] = ["built in 2 s"]
    again = publish(written, "--strict", "--json", "-", code=2).stdout
    assert json.loads(without_geomean(again)) == written


@pytest.mark.parametrize("damage, complaint", [
    ({"version": 2}, "version"), ({"format": "benchgate-run"}, "benchgate-report"),
    ({"results": None}, "results"), ({"status": "fine"}, "'fine' is not a status"),
    ({"results": [result("a", "faster")]}, "'a': 'faster' is not a verdict"),
    ({"results": [7]}, "name"), ({"results": [result("a", metrics={"time": 1})]}, "time"),
    ({"results": [result("a", metrics={"time": {"unit": "", "interval": [1]}})]}, "two numbers"),
    ({"shard": {"index": 4, "count": 3}}, "no shard 4 of 3"),
])
def test_a_damaged_report_is_refused(publish, damage, complaint):
    errors = publish(report() | damage, code=2).stderr
    assert "in.json" in errors and complaint in errors


def test_junit_and_tap_have_one_test_for_each_result(folder, publish):
    publish(FIXTURE, *EVERY_FORMAT, code=2)
    found = outcomes(folder)
    assert len(found) == 14
    assert [found[name] for name in ("warm", "etl/load", "parse", "compress", "lookup",
                                     "tokenise")] == [
        "error", "failure", "system-out", "skipped", "skipped", "skipped"]
    root = ElementTree.fromstring(folder.read("junit"))
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("14", "4", "1")
    assert "Failed tests:  2-3, 6-7, 13\n" in prove(folder, 1)
    for name in FORMATS:
        assert "merge-base with origin/main" in folder.read(name)


def test_compare_writes_every_format(folder):
    for name, value in ("old", 100), ("new", 150):
        folder.write(name, json.dumps({"format": "benchgate-run", "version": 1, "benchmarks": [
            {"name": "sort", "metrics": {"time": {"unit": "ns", "value": value}}}]}))
    table = folder.gate("compare", "old", "new", *EVERY_FORMAT, code=1).stdout
    assert outcomes(folder) == {"sort": "failure"}
    for text in table, *map(folder.read, ["junit", "tap", "markdown", "html"]):
        assert "+50.0%" in text and "the ratio alone decides" in text


def test_strict_fails_warnings_but_not_what_was_accepted(folder, publish):
    document = report(result("a", "slower", 1.07), result("b", "accepted"), warnings=["mind this"])
    assert "WARN: " in publish(document, *EVERY_FORMAT).stdout
    assert outcomes(folder) == {"a": "system-out", "b": "system-out"}
    prove(folder, 0)
    assert all("mind this" in folder.read(name) for name in FORMATS)

    assert "FAIL: " in publish(document, "--strict", *EVERY_FORMAT, code=1).stdout
    assert outcomes(folder) == {"a": "failure", "b": "system-out", "warnings": "failure"}
    assert "Failed tests:  1, 3\n" in prove(folder, 1)


def test_an_error_without_results_is_a_failing_test(folder, publish):
    done = publish(report(error="no base\n\nrun: git fetch"), *EVERY_FORMAT, code=2)
    assert "error: no base" in done.stderr and done.stdout == ""
    assert outcomes(folder) == {"error": "error"}
    assert "Failed test:  1\n" in prove(folder, 1)
    assert json.loads(folder.read("json"))["status"] == "error"
    assert all("run: git fetch" in folder.read(name) for name in FORMATS)


def test_a_file_that_cannot_be_written_spares_the_others(folder, publish):
    folder.write("plain", "")
    done = publish(report(result("a", "unchanged", 1)), "--junit", "plain/x", "--tap", "plain/y",
                   "--json", "one", "--json", "two", code=2)
    assert "plain" in done.stderr and len(done.stderr.splitlines()) == 2
    assert folder.read("one") == folder.read("two") != ""


def test_junit_keeps_names_as_text(folder, publish, texts):
    publish(awkward_report(texts), "--junit", "junit", code=1)
    folder.run("xmllint", "--noout", "junit")
    found = outcomes(folder)
    assert list(found.values()) == ["failure"] * len(texts)
    assert set(filter(str.isprintable, texts)) <= set(found)


def test_prove_sees_every_failure_whatever_its_name(folder, publish, texts):
    publish(awkward_report(texts), "--tap", "tap", code=1)
    assert f"Tests: {len(texts)} Failed: {len(texts)})" in prove(folder, 1)
    blocks = re.findall(r"^  ---\n(.*?)^  \.\.\.$", folder.read("tap"), re.M | re.S)
    assert [yaml.safe_load(block)["severity"] for block in blocks] == ["fail"] * len(texts)


def test_markdown_keeps_names_as_text(folder, publish, texts):
    for some in (texts[start:start + 3] for start in range(0, len(texts), 3)):
        publish(awkward_report(some), "--markdown", "markdown", code=1)
        page = rendered(folder, "markdown")
        assert set(page.tags) <= {"h3", "p", "strong", "sub", "code", "pre", "ul", "li", "table",
                                  "thead", "tbody", "tr", "th", "td"}
        assert page.tags.count("td") == 7 * len(some) and not page.open
        assert not re.search(r"[@#$`|]|:\w+:", "".join(page.prose))
        for text in filter(str.isprintable, some):
            assert text.strip() in "".join(page.text) or commands(text)


def test_html_keeps_names_as_text_and_fetches_nothing(folder, publish, texts):
    publish(awkward_report(texts), "--html", "html", code=1)
    page = Page(folder.read("html"))
    assert not page.open and page.tags.count("table") == len(texts)
    assert not {"script", "img", "link"} & set(page.tags) and not {"src", "href"} & page.attributes
    assert all(f"{text}: {text}" in page.text for text in filter(str.isprintable, texts))


@pytest.mark.parametrize("name", FORMATS)
def test_no_output_can_command_a_runner_or_a_terminal(publish, texts, name):
    done = publish(awkward_report(texts), f"--{name}", "-", "--verbose", code=1)
    assert commands(done.stdout + done.stderr) == []
    assert "\x1b" not in done.stdout + done.stderr


def test_markdown_sets_a_quoted_command_as_code(folder, publish):
    publish(report(result("a", message="`ls -l *` failed: @b")), "--markdown", "markdown", code=1)
    assert "- `a`: `ls -l *` failed: `@b`\n" in folder.read("markdown")


def test_markdown_folds_all_but_the_failures_and_warnings(folder, publish):
    publish(FIXTURE, "--markdown", "markdown", code=2)
    shown, folded = folder.read("markdown").split("<details>")
    assert "sort/n=1000" in shown and "index out of range" in shown and "benchgate accept" in shown
    assert "| slower |" in shown and "\u26a0" not in folded
    assert "| new |" in folded and "| new |" not in shown


@pytest.mark.parametrize("filler", ["x", "| ", "`", "\n.", "並"])
def test_markdown_fits_in_a_comment(folder, publish, filler):
    texts = [f"{number}{filler * 2500}" for number in range(40)]
    document = awkward_report(texts) | {"error": texts[0]}
    document["results"] += [result(f"quiet{number}", "unchanged", 1) for number in range(500)]
    publish(document, "--markdown", "markdown", code=2)
    assert len(folder.read("markdown").encode()) <= 65536
    assert re.search(r"and \d+ more", folder.read("markdown"))
    assert not rendered(folder, "markdown").open


def test_html_draws_ratios_samples_and_stages(folder, publish):
    publish(FIXTURE, "--html", "html", code=2)
    source = folder.read("html")
    assert source.count('class="ratio"') == 10 and source.count('class="stage"') == 3
    assert source.count('class="samples base"') == source.count('class="samples head"') == 9
    assert not re.search(r"\b(nan|inf|null)\b", source) and not Page(source).open


GITHUB = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary"}


def test_github_gets_a_summary_and_annotations_beside_a_clean_report(folder, publish):
    folder.write("summary", "earlier")
    done = publish(FIXTURE, "--json", "-", "--markdown", "markdown", env=GITHUB, code=2)
    assert without_geomean(done.stdout) == FIXTURE.read_text()
    assert folder.read("summary") == "earlier\n\n" + folder.read("markdown")
    found = commands(done.stderr)
    assert [line.split()[0] for line in found] == ["::error"] * 5 + ["::warning"] * 4
    assert found[1].startswith("::error file=suites/core.yaml,line=7,"
                               "title=core%3A sort/n=1000%3A regressed::regressed: time 1.20 ms")


def test_annotations_stay_within_the_limits(publish, texts):
    document = awkward_report([texts[0] + "x" * 5000, *texts[1:]])
    found = commands(publish(document, env=GITHUB, code=1).stdout)
    assert len(found) == 20 and f"{len(texts) - 9} more" in found[9]
    for line in found:
        parts = re.fullmatch(r"::(error|warning) (file=[^,:]*,line=1,)?title=[^,:]*::(.*)", line)
        assert len(re.sub("%..", "?", parts[3])) <= 4096 and "##[" not in line


def test_the_summary_is_not_written_twice(folder, publish):
    publish(FIXTURE, "--markdown", "./summary", env=GITHUB, code=2)
    assert folder.read("summary").count("###") == 1


@pytest.mark.parametrize("path", ["summary", "absent/summary"])
def test_a_summary_that_cannot_be_written_only_warns(folder, publish, path):
    full = "x" * (2**20 - 10)
    folder.write("summary", full)
    done = publish(report(result("a", "unchanged", 1)), env={"GITHUB_STEP_SUMMARY": path})
    assert "the step summary was not written" in done.stderr and folder.read("summary") == full


def many(verdict, count, low=0.98, high=1.02, **more):
    return [result(f"{verdict}{n}", verdict, low + (high - low) * n / (count - 1), **more)
            for n in range(count)]


def noisy(count):
    results = many("inconclusive", count, 0.9, 1.09, notes=["try a quieter machine"])
    for each in results:
        each["metrics"]["time"]["reason"] = "too scattered"
    return results


def test_every_format_leads_with_being_undecided(folder, publish):
    done = publish(report(*noisy(15), result("a", "unchanged", 1)), *EVERY_FORMAT, env=GITHUB)
    lead = "only 1 of 16 results was decided"
    assert done.stdout.startswith(f"UNDECIDED: {lead}; 15 inconclusive, 1 unchanged; ")
    assert f"benchgate is undecided: {lead}" in folder.read("markdown")
    assert "<h1>Undecided</h1>" in folder.read("html") and lead in folder.read("html")
    assert "passed" not in (folder.read("markdown") + folder.read("html")).lower()
    assert f"<system-out>undecided: {lead}" in folder.read("junit")
    assert folder.read("tap").splitlines()[2] == f"# undecided: {lead}"
    assert commands(done.stdout)[0].endswith(f"::undecided: {lead}")


def test_half_is_not_most_and_a_failure_still_says_fail(publish):
    assert publish(report(*noisy(2), *many("unchanged", 2))).stdout.startswith("WARN: 2 inconcl")
    table = publish(report(*noisy(2), result("a")), code=1).stdout
    assert table.startswith("FAIL: only 1 of 3 results was decided; 1 regressed")


def test_inconclusive_rows_fold_into_one_block(folder, publish):
    document = report(*noisy(20), *many("slower", 4, 1.06, 1.08))
    table, *annotations = publish(document, *EVERY_FORMAT, env=GITHUB).stdout.split("\n::")
    shown = folder.read("markdown").split("<details>")[0]
    for text in table, shown, annotations[-1]:
        rows = re.findall(r"inconclusive(\d+).*?1\.00 ms", text)
        assert rows == ["19", "18", "17", "16", "15"]
        assert "15 more inconclusive, from -10.0" in text
    for text in table, folder.read("markdown"), folder.read("html"):
        assert text.count("too scattered") == text.count("try a quieter machine") == 1
    assert len(annotations) == 1 + 4 + 1 and annotations[-1].count("try a quieter machine") == 1


def test_quiet_rows_fit_on_a_screen(folder, publish):
    document = report(*many("unchanged", 170), *noisy(15), *many("improved", 15, 0.5, 0.9),
                      base={"commit": "a"}, head={"commit": "b"}, record="benchgate record")
    table = publish(document, *EVERY_FORMAT).stdout
    assert len(table.splitlines()) <= 24
    assert "\npass  170 unchanged, from -2.0% to +2.0%; --verbose lists them\n" in table
    assert re.findall(r"pass  (improved\d+)", table) == ["improved0", "improved1", "improved2"]
    assert len(folder.read("markdown").split("<details>")[0].splitlines()) < 40
    assert folder.read("html").count('<details class="fold">') == 3
    assert not Page(folder.read("html")).open

    verbose = publish(document, "--verbose").stdout
    assert "--verbose" not in verbose
    for text in verbose, *map(folder.read, ["json", "junit", "tap", "html"]):
        assert len(set(re.findall(r"(?:unchanged|inconclusive|improved)\d+", text))) == 200


@pytest.mark.parametrize("verdict, most", [("unchanged", 5), ("new", 5), ("skipped", 5),
                                           ("improved", 20), ("missing", 20), ("changed", 20)])
def test_only_a_long_report_folds(publish, verdict, most):
    def table(count):
        return publish(report(*many(verdict, count)), code=None).stdout

    assert table(most).count(f"  {verdict}\n") == most
    assert len(table(most + 1).splitlines()) == len(table(200).splitlines()) < 10


def test_what_needs_a_reader_is_never_folded(publish):
    partly = result("partly", "inconclusive", 0.5)
    partly["metrics"]["cpu_time"] = result("", "slower", 1.07)["metrics"]["time"]
    crashed = result("crashed", "inconclusive", 0.5, message="the base failed", output="boom")
    failures = [each | {"reproduce": f"again {each['name']}"} for each in many("regressed", 30)]
    table = publish(report(*many("error", 30), *failures, *many("slower", 30), partly, crashed,
                           *many("accepted", 30), *noisy(30)), code=2).stdout
    assert len(re.findall(r"^(ERROR|FAIL|warn) +(error|regressed|slower|accepted)\d", table,
                          re.M)) == 120
    assert "partly" in table and "boom" in table and table.count("again ") == 5
    assert "--verbose" not in publish(report(*noisy(30)), "--strict", code=1).stdout


def test_a_pipeline_folds_whole_or_not_at_all(publish):
    results = []
    for n in range(12):
        results += [result(f"p{n}", "unchanged", 1),
                    result(f"p{n}/s", "unchanged" if n else "slower", 1, stage_of=f"p{n}")]
    table = publish(report(*results)).stdout
    assert "pass  p0 " in table and "\u2514 p0/s" in table
    assert "pass  11 unchanged, with 11 stages, all at +0.0%;" in table


def test_every_report_for_people_starts_with_the_verdict_and_the_geomean(folder, publish):
    table = publish(report(result("a", ratio=4), result("b", "unchanged", 1)), *EVERY_FORMAT,
                    code=1).stdout
    lead = "1 regressed, 1 unchanged; geometric mean time +100.0%"
    assert table.startswith(f"FAIL: {lead}\n") and table.count(lead) == 1
    assert folder.read("markdown").startswith(f"### \u274c benchgate failed: {lead}\n")
    assert f'<h1>Failed</h1><p class="tally">{lead}</p>' in folder.read("html")
    assert json.loads(folder.read("json"))["geomean"] == pytest.approx(2)


def test_a_report_that_may_scroll_away_repeats_its_outcome(publish):
    lines = publish(report(*many("regressed", 30), accept="ACCEPT"), code=1).stdout.splitlines()
    assert lines[0].startswith("FAIL: 30 regressed") and lines[0] in lines[-16:]


def test_the_geomean_counts_each_compared_time_or_rate_once(folder, publish):
    def only(name, metric, ratio, **fields):
        each = result(name, ratio=ratio)
        return each | {"metrics": {metric: each["metrics"]["time"] | fields}}

    document = report(
        result("etl", ratio=2), result("etl/load", ratio=9, stage_of="etl"),
        only("rate", "hits", 4, unit="ops/s", better="higher", base=4, head=1),
        only("size", "size", 9, unit="bytes"), result("new", "new", metrics={}),
        result("skipped", "skipped", metrics={}), result("zero", ratio=0),
        only("own", "latency", 8) | {"suite": "other"},
        suites=[{"name": name, "mode": "paired"} for name in ("core", "other")], geomean=7)
    lines = publish(document, "--json", "json", code=1).stdout.splitlines()
    assert json.loads(folder.read("json"))["geomean"] == pytest.approx(4)
    assert lines[0].endswith("; geometric mean time +300.0% (of 3 results)")
    assert lines[1:3] == ["suite core: paired; geometric mean time +182.8%",
                          "suite other: paired; geometric mean time +700.0%"]


@pytest.mark.parametrize("verdict, lead", [("new", "PASS: 1 new; nothing was compared"),
                                           ("skipped", "PASS: 1 skipped")])
def test_without_a_compared_time_there_is_no_geomean(folder, publish, verdict, lead):
    table = publish(report(result("a", verdict, metrics={})), "--json", "json").stdout
    assert table.splitlines()[0] == lead and json.loads(folder.read("json"))["geomean"] is None


def test_an_error_leads_with_its_cause(folder, publish):
    document = report(result("a"), error="interrupted; the results are those so far")
    assert publish(document, code=2).stdout.startswith("ERROR: interrupted; 1 regressed; ")
    publish(document | {"error": "@someone <b>broke</b> it. Mend it"}, *EVERY_FORMAT, code=2)
    assert folder.read("markdown").splitlines()[0].count("it; 1 regressed") == 1
    page = rendered(folder, "markdown")
    assert "b" not in page.tags and "@" not in "".join(page.prose)


def quiet(count):
    results = many("unchanged", count)
    for each in results:
        each["metrics"]["time"] |= {"p50": 1e6, "p90": 2e6, "p99": 3e6}
    suite = {"name": "core", "mode": "paired", "notes": ["mind this"], "asides": ["built in 2 s"]}
    return report(*results, base={"commit": "a"}, head={"commit": "b"}, suites=[suite])


@pytest.mark.parametrize("count, lines", [(3, 11), (6, 8), (19, 8), (500, 8)])
def test_a_quiet_check_takes_a_few_lines(folder, publish, count, lines):
    table = publish(quiet(count), *EVERY_FORMAT).stdout
    assert len(table.splitlines()) == lines and table.endswith("note: mind this\n")
    assert "built in" not in table + folder.read("markdown").split("<details>")[0]
    assert all("built in 2 s" in folder.read(name) for name in ("json", "markdown", "html"))
    verbose = publish(quiet(count), "--verbose").stdout
    assert "built in 2 s" in verbose and "head in detail" in verbose
    assert verbose.count("  unchanged\n") == count


def test_a_quiet_row_with_a_caveat_is_not_folded_away(folder, publish):
    document = quiet(19)
    document["results"][7]["notes"] = ["it failed once"]
    for each in document["results"][10:13]:
        each["metrics"]["time"]["reason"] = "it takes no time"
    table = publish(document, "--markdown", "markdown").stdout
    assert "unchanged7 " in table and "18 more unchanged" in table
    assert "it failed once" in table and table.count("it takes no time") == 1
    assert "it failed once" in folder.read("markdown").split("<details>")[0]


@pytest.mark.parametrize("verdict", ["inconclusive", "missing"])
def test_junit_and_tap_show_no_plain_pass_for_what_was_not_decided(folder, publish, verdict):
    document = report(result("a", verdict), result("b", "unchanged", 1))
    publish(document, *EVERY_FORMAT)
    assert outcomes(folder) == {"a": "skipped", "b": "system-out"}
    assert f"ok 1 - core: a # SKIP {verdict}\n" in folder.read("tap")
    prove(folder, 0)
    publish(document, "--strict", *EVERY_FORMAT, code=1)
    assert outcomes(folder)["a"] == "failure" and 'skipped="0"' in folder.read("junit")
    assert "Failed test:  1\n" in prove(folder, 1) and "SKIP" not in folder.read("tap")


def test_a_sliver_does_not_stretch_the_flame_graph(folder, publish):
    stacks = [{"frames": "main;narrow;deep;deeper", "base": 1, "head": 1},
              {"frames": "main;wide;leaf", "base": 50, "head": 99}]
    profile = {"metric": "time", "unit": "ns", "functions": [], "stacks": stacks}
    publish(report(result("a", profile=profile)), "--html", "html", code=1)
    assert {"narrow", "leaf", "deep"} & set(Page(folder.read("html")).text) == {"narrow", "leaf"}


def test_a_new_function_has_no_time_of_zero(folder, publish):
    cost = {"base": 0, "head": 381e3}
    profile = {"metric": "time", "unit": "ns", "functions": [cost | {"name": "fresh"}],
               "stacks": [cost | {"frames": "fresh"}]}
    table = publish(report(result("a", profile=profile)), *EVERY_FORMAT, code=1).stdout
    assert "+381 \u00b5s in fresh: not seen in the base\n" in table
    assert not any("0.00 ns" in folder.read(name) for name in FORMATS)
