"""The manual's links lead somewhere, its suites are valid, and its tutorial runs."""
import json
import os
import re

import jsonschema
import pytest
import yaml

from scratch import BENCHGATE, ROOT

pytestmark = pytest.mark.once

PAGES = sorted((ROOT / "docs").glob("*.md"))
README = ROOT / "README.md"
SCHEMA = json.loads((ROOT / "docs/suite.schema.json").read_text())


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def headings(page):
    return re.findall(r"^#+ (.*)", prose(page), re.M)


def links(text):
    return re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text)


def suites():
    """Gives each example of a suite. One of only some keys gets a benchmark to go with them."""
    for page in PAGES:
        for number, text in enumerate(blocks(page, "yaml")):
            keys = yaml.safe_load(text)
            if isinstance(keys, dict) and "jobs" not in keys:  # The others are a CI service's.
                more = "" if "benchmarks" in keys else "benchmarks: [{name: a, run: ./a}]\n"
                yield pytest.param(text + more, id=f"{page.stem}-{number}")


def test_links_lead_somewhere():
    for page in [README, ROOT / "suites/pipeline/README.md", *PAGES]:
        for path, anchor in links(prose(page)):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
                for heading in headings(target)], f"{page.name}: {path}#{anchor}"


def test_the_readme_lists_every_page():
    table = README.read_text().split("## Manual")[1]
    assert {ROOT / path for path, _ in links(table)} >= set(PAGES)


def test_every_ecosystem_has_the_same_headings():
    pages = links(re.search(r"\| Your ecosystem .*", README.read_text())[0])
    assert {tuple(headings(ROOT / path)[1:]) for path, _ in pages} == {
        ("The suite", "What is gated", "What is not", "CI")}


def test_the_inner_words_stay_in_the_explanation():
    explaining = {ROOT / f"docs/{name}.md" for name in ("measuring", "deciding", "development")}
    for page in {README, *PAGES} - explaining:
        text = re.sub(r"`.*?`|\]\(.*?\)", "", prose(page))
        assert not re.search(r"\b(arms?|rounds?|(in|take|taking) turns)\b", text), page.name


@pytest.mark.parametrize("text", list(suites()))
def test_the_program_and_the_schema_accept_each_suite(folder, text):
    jsonschema.validate(yaml.safe_load(text), SCHEMA)
    folder.write("suites/core.yaml", text)
    # A filter that fits nothing is noticed only once the suite has been read, and runs nothing.
    assert "no-such" in folder.gate("run", "--filter", "no-such", code=2).stderr


@pytest.mark.slow
def test_the_tutorial(folder):
    script = "".join(blocks(ROOT / "docs/tutorial.md", "sh"))
    assert script.count("git push    # refused") == 1
    script = script.replace("git push    # refused", "if git push; then exit 1; fi")
    done = folder.run("sh", "-ec", "exec 2>&1\n" + script,
                      env={"PATH": f"{os.path.dirname(BENCHGATE)}:{os.environ['PATH']}"})
    assert re.search(r"FAIL +primes .* regressed.*push refused.*primes .* accepted", done.stdout,
                     re.S)
    assert folder.git("-C", "server.git", "log", "-1", "--format=%s") == "Check each pull request"
