"""A Catch2 program. Its script maps each test to pairs of a benchmark's name and its time."""
import re
import sys
from xml.sax.saxutils import quoteattr

from imitation import parser_of, start

script = start()
parser = parser_of("-r -o --order --rng-seed --benchmark-samples --benchmark-warmup-time",
                   "--benchmark-no-analysis")
parser.add_argument("filter", nargs="?", default="[!benchmark]")
given = parser.parse_args()
assert given.r == "xml"
patterns = re.findall(r"(?:\\.|[^,])+", given.filter)
names = [re.sub(r"\\(.)", r"\1", each) for each in patterns if not re.search(r"(?<!\\)\[", each)]
text = "<Catch2TestRun>\n"
for test, rows in script.items():
    if test in names or given.filter == "[!benchmark]":
        text += f"<TestCase name={quoteattr(test)}>\n" + "".join(
            f'<BenchmarkResults name={quoteattr(name)} iterations="10">'
            f'<mean value="{time}"/></BenchmarkResults>\n' for name, time in rows
        ) + "</TestCase>\n"
print(text + "</Catch2TestRun>", file=open(given.o, "w") if given.o else sys.stdout)
