"""A program of #[bench] functions, which is known by its mention of RUST_TEST_THREADS."""
from imitation import parser_of, start

script = start()
parser = parser_of("", "--bench --exact", repeated="--skip")
parser.add_argument("filters", nargs="*")
given = parser.parse_intermixed_args()


def matches(name, patterns):
    return any(name == each if given.exact else each in name for each in patterns)


for name, time in script["rows"]:
    if (not given.filters or matches(name, given.filters)) and not matches(name, given.skip):
        print(f"test {name} ...", f"bench: {time} ns/iter (+/- 0)" if time else "ignored")
