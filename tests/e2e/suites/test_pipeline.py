"""The reference pipeline against its second implementation, and against cases worked by hand."""
import collections
import functools
import json
import random
import subprocess

import numpy as np
import pytest

import pipeline_machine as machine
import pipeline_numpy as twin
from scratch import BUILD, environment

pytestmark = pytest.mark.slow

EVERY_OP = """
    read_mem 3
    push 18446744073709551615
    dup 4
    swap 3
    write_mem 2
    dup 15
    swap 15
    mul
    read_mem 5
    write_mem 5
    push 0
    add
"""


def drive(*arguments, code=0):
    done = subprocess.run([BUILD / "tests/drivers/pipeline", *map(str, arguments)], text=True,
                          env=environment("/nonexistent") | {"OPENBLAS_NUM_THREADS": "1"},
                          capture_output=True, errors="replace", timeout=300)
    assert done.returncode == code, done.stderr
    return done.stderr if code else json.loads(done.stdout)


Case = collections.namedtuple("Case", "model beams steps seed favoured bias text")
CASES = {
    "small": Case("small", 8, 16, 42, twin.END, 0, twin.synthetic(20)),
    "full": Case("full", 32, 16, 42, twin.END, 0, twin.synthetic(100)),
    "long": Case("small", 5, 64, 3, twin.END, -9, EVERY_OP),
    "deep": Case("small", 3, 64, 4, machine.TEXTS.index("sponge_squeeze"), 30, EVERY_OP),
    "extension": Case("small", 8, 30, 6, machine.TEXTS.index("x_invert"), 5, EVERY_OP),
    "some beams finish": Case("small", 8, 16, 42, twin.END, 1, twin.synthetic(20)),
    "all beams finish": Case("small", 4, 16, 1, twin.END, 9, "add"),
    "more beams than first tokens": Case("small", 50, 4, 7, twin.END, 0, EVERY_OP),
    "greedy": Case("small", 1, 20, 5, twin.END, -9, twin.synthetic(7)),
}
each_case = pytest.mark.parametrize("name", CASES)


@functools.cache
def traced(name):
    return drive("trace", *CASES[name])


@functools.cache
def encoded(name):
    case = CASES[name]
    model, ops = twin.Model(case.model, case.seed, case.favoured, case.bias), twin.parse(case.text)
    return model, *model.encode(twin.features(ops), twin.build_graph(ops))


def agree(got, wanted):
    np.testing.assert_allclose(np.reshape(got, np.shape(wanted)), wanted, rtol=0, atol=1e-4)


def edges_of(text):
    return sorted(drive("trace", "small", 1, 1, 0, 0, 0, text)["edges"])


def test_a_graph_worked_by_hand():
    edges = edges_of("push 1\npush 2\nswap 1\ndup 0\nread_mem 1\nadd\nwrite_mem 1\nmul\nmul")
    assert edges == sorted(
        [[source, target, twin.DATA]
         for source, target in [(0, 3), (3, 4), (4, 5), (4, 5), (5, 6), (0, 6), (6, 7), (1, 7),
                                (7, 8)]]
        + [[node, node + 1, twin.CONTROL] for node in range(8)] + [[4, 6, twin.MEMORY]])


def test_random_functions_give_the_same_graphs():
    chance = random.Random(1)
    lines = EVERY_OP.strip().splitlines() + ["dup 0", "dup 1", "swap 1", "write_mem 1"]
    texts = ["\n".join(chance.choices(lines, k=128)) for _ in range(8)]
    for text in [*texts, "read_mem 5\n" * 128]:
        assert edges_of(text) == sorted(twin.build_graph(twin.parse(text)))


def test_blank_lines_tabs_and_crlf_are_read():
    assert edges_of("\r\n push\t1 \r\n\r\ndup  0\r\nadd\r\n") == edges_of("push 1\ndup 0\nadd")


@pytest.mark.parametrize("text, error", [
    ("push 1\n\nsub\n", "line 3: 'sub' is not push, add"),
    ("pus 1", "line 1: 'pus' is not"),
    ("x" * 5000, "line 1: '" + "x" * 24 + "' is not"),
    ("add\npush\n7", "line 2: push needs a number from 0 to 18446744073709551615"),
    ("push 18446744073709551616", "line 1: push needs a number"),
    ("push -1", "line 1: push needs a number"),
    ("push 1x", "line 1: push needs a number"),
    ("dup 16", "line 1: dup needs a number from 0 to 15"),
    ("swap 0", "line 1: swap needs a number from 1 to 15"),
    ("add\r\nread_mem 6\r\n", "line 2: read_mem needs a number from 1 to 5"),
    ("add 1", "line 1: unexpected '1'"),
    ("push 1 push 2", "line 1: unexpected 'push'; write one op a line"),
    ("", "line 1: the function has no ops"),
    ("add\n" * 129, "line 129: more than 128 ops"),
], ids=lambda text: text[:20])
def test_malformed_ir_names_its_line(text, error):
    assert drive("trace", "small", 1, 1, 0, 0, 0, text, code=1).startswith(error)


def test_the_models_have_their_stated_sizes():
    assert round(traced("full")["parameters"] / 1e6, 1) == 7.5
    assert round(traced("small")["parameters"] / 1e6, 2) == 0.17


def test_both_vocabularies_are_the_same():
    assert len(machine.TOKENS) == 140
    assert drive("vocabulary") == [[text, token.needs, token.pops, token.pushes]
                                   for text, token in zip(machine.TEXTS, machine.TOKENS)]


@each_case
def test_the_encoder_agrees(name):
    _, nodes, context = encoded(name)
    agree(traced(name)["features"], twin.features(twin.parse(CASES[name].text)))
    agree(traced(name)["nodes"], nodes)
    agree(traced(name)["context"], context)


@each_case
def test_cached_logits_equal_uncached_ones(name):
    """Every live beam at every step, dead ends included, against a pass over its whole sequence."""
    model, nodes, _ = encoded(name)
    steps, rows = traced(name)["steps"], {}
    for step, beams in enumerate([[{"tokens": []}]] + [each["beams"] for each in steps[:-1]]):
        for beam, logits in zip(beams, np.reshape(steps[step]["logits"], (len(beams), 140))):
            if len(beam["tokens"]) == step:
                rows[tuple(beam["tokens"])] = logits
    while rows:
        tokens = max(rows, key=len)
        for length, logits in enumerate(model.uncached_logits(nodes, tokens)):
            if tokens[:length] in rows:
                agree(rows.pop(tokens[:length]), logits)


def assert_same_beams(steps, history):
    """By their tokens, since two that all but tie may change places."""
    assert len(steps) == len(history)
    for step, beams in zip(steps, history):
        got = {tuple(beam["tokens"]): beam["score"] for beam in step["beams"]}
        assert got == pytest.approx({tuple(beam.tokens): beam.score for beam in beams}, abs=1e-4)


@each_case
def test_the_beams_match(name):
    model, nodes, _ = encoded(name)
    case = CASES[name]
    history = twin.beam_search(twin.CachedDecoder(model, nodes), case.beams, case.steps)
    assert_same_beams(traced(name)["steps"], history)


@pytest.mark.parametrize("name", ["small", "some beams finish"])
def test_a_search_with_no_cache_finds_the_same_beams(name):
    model, nodes, _ = encoded(name)
    assert_same_beams(traced(name)["steps"],
                      twin.beam_search(twin.uncached_decoder(model, nodes), 8, 16))


@each_case
def test_beams_are_ordered_distinct_and_never_underflow(name):
    for step in traced(name)["steps"]:
        sequences = [tuple(beam["tokens"]) for beam in step["beams"]]
        scores = [beam["score"] for beam in step["beams"]]
        assert len(set(sequences)) == len(sequences) and scores == sorted(scores, reverse=True)
        for tokens in sequences:
            assert tokens and twin.END not in tokens
            functools.reduce(twin.advance, tokens, [])


def test_the_cases_reach_what_they_are_named_for():
    def lengths(name):
        return {len(beam["tokens"]) for beam in traced(name)["steps"][-1]["beams"]}

    def stack(name):
        return functools.reduce(twin.advance, traced(name)["steps"][-1]["beams"][0]["tokens"], [])

    assert len(traced("small")["steps"]) == len(traced("full")["steps"]) == 16
    assert min(lengths("some beams finish")) < 15 and max(lengths("some beams finish")) == 16
    assert len(traced("all beams finish")["steps"]) < 16
    assert [len(step["beams"]) for step in traced("more beams than first tokens")["steps"]] == \
        [35, 50, 50, 50]
    assert len(stack("deep")) == 640
    assert twin.EXTENSION in stack("extension")


def validated(reference, *candidates, threads=1, seed=42):
    return drive("validate", threads, seed, reference, *candidates)


@pytest.mark.parametrize("reference, candidate", [
    ("push 1, push 2, add", "push 3"),
    ("dup 0, add", "push 2, mul"),
    ("push -1, push -1, mul", "push 1"),
    ("swap 1, add", "add"),
    ("pick 2", "place 2, place 2"),
    ("dup 0, mul", "push 2, swap 1, pow"),
    ("write_io 2", "write_io 1, write_io 1"),
    ("push 7, invert, push 7, mul", "push 32, pop_count"),
    ("dup 4, dup 4, dup 4, dup 4, dup 4, assert_vector", ""),
])
def test_equivalent_programs_are_accepted(reference, candidate):
    assert validated(reference, candidate)["valid"] == [True]


@pytest.mark.parametrize("reference, candidate", [
    ("push 3", "push 4"),
    ("push 3", "push 3, push 3"),
    ("pop 1", "write_io 1"),
    ("write_io 2", "swap 1, write_io 2"),
    ("pick 2", "place 2"),
    ("nop", "pop 5, pop 5, pop 5, pop 2"),
    ("nop", "dup 0, assert"),
    ("nop", "halt"),
    ("nop", "divine 1, pop 1"),
    ("push 0, invert", "push 0, invert"),
    # Only the edge cases tell these apart.
    ("pop 2, push 0", "eq"),
    ("pop 1, push 1", "dup 0, invert, mul"),
    ("pop 2", "div_mod, pop 2"),
    ("pop 1", "log_2_floor, pop 1"),
])
def test_wrong_programs_are_rejected(reference, candidate):
    result = validated(reference, candidate)
    assert result["valid"] == [False] and result["winner"] is None


def test_the_first_cheapest_wins_only_if_it_beats_the_reference():
    candidates = ["push 8, push 1, xor", "push 8", "push 4, push 5, add", "push 9, nop",
                  "nop, push 9"]
    result = validated("push 1, push 2, add, push 3, mul", *candidates)
    assert (result["costs"], result["ranking"], result["winner"]) == \
        ([64, 1, 4, 2, 2], [3, 4, 2, 0], 3)
    assert validated("push 9, nop", *candidates)["winner"] is None


def test_every_token_runs_and_costs_the_same():
    texts = machine.TEXTS[1:]
    repeated = [", ".join([text] * count) for text in texts for count in (1, 3, 64)]
    assert validated("", *repeated) == machine.validate([], [*map(machine.assemble, repeated)], 42)
    for text in texts[::7] + machine.TEXTS[83:104]:
        for reference in (text, f"push 7, push 10, {text}"):
            assert validated(reference) == machine.validate(machine.assemble(reference), [], 42)


def test_random_programs_rank_the_same_at_any_thread_count():
    chance = random.Random(2)
    idle = ["nop", "pick 0", "swap 2, swap 2", "push 0, add", "push 0, xor", "dup 3, pop 1"]
    reference = "dup 1, mul, add"
    candidates = [", ".join([*chance.choices(idle, k=chance.randrange(6)), reference,
                             *chance.choices(machine.TEXTS[1:], k=chance.randrange(2))])
                  for _ in range(200)]
    wanted = machine.validate(machine.assemble(reference), [*map(machine.assemble, candidates)], 9)
    assert 50 < len(wanted["ranking"]) < 150
    for threads in (1, 2, 3, 16):
        assert validated(reference, *candidates, threads=threads, seed=9) == wanted
