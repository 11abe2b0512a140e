"""The man page, the completions, the schema and docs/suites.md agree with the program."""
import json
import re
import subprocess

import jsonschema
import pytest
import yaml

from scratch import BENCHGATE, ROOT

pytestmark = pytest.mark.once

SCHEMA = json.loads((ROOT / "docs/suite.schema.json").read_text())
MANUAL = (ROOT / "docs/benchgate.1").read_text().replace("\\-", "-")
FORMATS = (ROOT / "docs/formats.md").read_text()
REFERENCE = (ROOT / "docs/suites.md").read_text()


def listed(pattern, *command):
    text = subprocess.check_output([BENCHGATE, *command, "--help"], text=True)
    return re.findall(rf"(?m)^  ({pattern}) ", text.split("options:\n")[-1])


def commands():
    return listed("[a-z][-a-z]+")


def options(command):
    return listed(r"-[-\w]+", command)


def manual_entries(section):
    """The words that head the entries of a section."""
    text = MANUAL.split(f".SH {section}\n")[1].split("\n.SH")[0]
    return re.findall(r"\.TP\n\.B\w* (\S+)", text)


def test_the_manual_has_every_command_and_exactly_the_options():
    assert set(manual_entries("COMMANDS")) >= set(commands())
    table = re.findall(r'= \{"(-[-\w]+)"', (ROOT / "src/cli/options.c").read_text())
    assert sorted(manual_entries("OPTIONS")) == sorted(table)
    assert {option for command in commands() for option in options(command)} <= set(table)


@pytest.mark.slow
def test_the_manual_formats_without_warnings(folder):
    assert not folder.run("groff", "-man", "-ww", "-z", ROOT / "docs/benchgate.1").stderr


def choices(folder, suite):
    """What the program offers in place of the word zzzzzz."""
    folder.write("suites/s.yaml", suite)
    return set(folder.gate("run", code=2).stderr.split("use one of: ")[1].strip().split(", "))


@pytest.mark.parametrize("suite, part", [
    ("zzzzzz: 1", SCHEMA["properties"]),
    ("benchmarks: [{zzzzzz: 1}]", SCHEMA["definitions"]["benchmark"]["properties"]),
    ("benchmarks: [{name: a, stages: [{zzzzzz: 1}]}]",
     SCHEMA["definitions"]["stage"]["properties"]),
    ("benchmarks: [{name: a, format: go, results: {b: {zzzzzz: 1}}}]",
     SCHEMA["definitions"]["result"]["properties"]),
    ("benchmarks: [{name: a, thresholds: {zzzzzz: 1}}]",
     SCHEMA["definitions"]["thresholds"]["properties"]),
    ("benchmarks: [{name: a, budget: {zzzzzz: 1}}]", SCHEMA["definitions"]["budget"]["properties"]),
    ("benchmarks: [{name: a, format: zzzzzz}]",
     SCHEMA["definitions"]["benchmark"]["properties"]["format"]["enum"]),
    ("benchmarks: [{name: a, pairing: zzzzzz}]", SCHEMA["definitions"]["pairing"]["enum"]),
    ("{mode: zzzzzz, benchmarks: [{name: a}]}", SCHEMA["properties"]["mode"]["enum"]),
])
def test_the_schema_and_the_docs_have_every_key(folder, suite, part):
    words = choices(folder, suite)
    assert words == set(part)
    for word in words:
        assert f"`{word}`" in (FORMATS if "format: zzzzzz" in suite else REFERENCE)
        assert "budget" in suite or re.search(rf"\b{word}\b", MANUAL.split(".SH SUITES")[1])


def test_real_suites_fit_the_schema():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    examples = re.findall(r"```yaml\n(.*?)```", REFERENCE, re.S)
    for text in examples + [path.read_text() for path in (ROOT / "suites").glob("*.yaml")]:
        jsonschema.validate(yaml.safe_load(text), SCHEMA)


def test_the_fuzzers_seed_is_a_suite_with_every_key(folder):
    text = (ROOT / "tests/fixtures/every-key.yaml").read_text()
    jsonschema.validate(yaml.safe_load(text), SCHEMA)
    keys = SCHEMA["properties"] | SCHEMA["definitions"]["benchmark"]["properties"]
    assert [key for key in keys if not re.search(rf"\b{key}:", text)] == []
    folder.write("suites/s.yaml", text)
    assert "does not build" in folder.gate("run", code=2).stderr  # so it was read


@pytest.mark.parametrize("keys, valid", [
    ("timeout: 200 ms, max_time: 1.5s, budget: {peak_rss: 64MB, p90: 2min}", True),
    ("thresholds: {time: 10 %, leak: 64 MiB}, advisory: [memory], setup: [true]", True),
    ("timeout: 30", False), ("thresholds: {time: 0.1}", False), ("output: f", False),
    ("budget: {peak_rss: 1s}", False), ("min_runs: 0", False), ("cwd: .", False),
])
def test_the_schema_and_the_program_agree(folder, keys, valid):
    text = f"benchmarks: [{{name: a, run: true, {keys}}}]"
    folder.write("suites/s.yaml", text)
    folder.gate("run", "--runs", "1", code=0 if valid else 2)
    assert jsonschema.Draft7Validator(SCHEMA).is_valid(yaml.safe_load(text)) == valid


BASH = """
source "$0/ci/completion/benchgate.bash"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_benchgate
printf '%s\\n' "${COMPREPLY[@]}"
"""
# Completion needs a line editor, so an interactive zsh is given a terminal and a Tab.
ZSH = r"""
mkdir -p ~/functions && cp $0/ci/completion/benchgate.zsh ~/functions/_benchgate
cat >~/setup <<'END'
fpath=(~/functions $fpath); autoload compinit; compinit -uD
compadd() {
    local -a found
    (( ${@[(I)-[ODA]]} )) || { builtin compadd -O found "$@"; print -rl -- $found >>~/found }
    builtin compadd "$@"
}
finish() { print FINI''SHED; exit }
comppostfuncs=(finish)
END
: >~/found
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell 'source ~/setup'
zpty -wn shell "$*"$'\t'
zpty -r shell screen '*FINISHED*'
cat ~/found
"""


@pytest.mark.slow
@pytest.mark.parametrize("shell, script", [("bash", BASH), ("zsh", ZSH)], ids=["bash", "zsh"])
def test_completion(repo, shell, script):
    def complete(*words):
        return set(repo.run(shell, "-c", script, ROOT, BENCHGATE, *words, env={"TERM": "xterm"},
                            timeout=60).stdout.split())

    repo.write("suites/core.yaml", "")
    repo.commit()
    assert complete("") == complete("-C", ".", "") == set(commands())
    for command in commands():
        assert complete(command, "--") == set(options(command)) - {"-C"}
    assert complete("run", "c") == {"core"}
    assert complete("hook", "") == {"install", "uninstall"}
    known = repo.gate("init", "--ci", "?", code=2).stderr.split("one of: ")[1]
    assert complete("init", "--ci", "") == set(known.strip().split(", "))
    assert complete("init", "--ci", "gith") == {"github"}
    assert complete("check", "--base", "m") == {"main"}
